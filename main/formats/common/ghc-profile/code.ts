// How the cost centres and info tables of GHC's profiles are shown.
import type { Named } from '../../../../shared/contract.ts';
import type { SourceLocation } from '../../../../shared/source/location.ts';
import { plainFrame } from '../../../models/frames.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { closureType } from '../../../runtimes/ghc/closure-types.ts';
import { sourceName } from '../../../runtimes/ghc/code-names.ts';
import { splitPlace, toProvenance } from '../../../runtimes/ghc/provenance.ts';

export interface CostCentre {
  label: string;
  module: string;
  /** `F.hs:3:7-20`, or a remark such as `<no location info>`. */
  place: string;
}

/** An IPE entry. */
export interface InfoTable extends CostCentre {
  symbol: string;
  closureType: number;
  type: string;
}

/** The root of every cost-centre stack. */
export const MAIN: CostCentre = { label: 'MAIN', module: 'MAIN', place: '' };
const RUNTIME_MODULES = new Set(['GC', 'SYSTEM', 'IDLE', 'PROFILING', 'MAIN']);

export function locationOf({ module, place }: CostCentre): SourceLocation | null {
  return toProvenance({ label: '', type: '', unit: '', module, ...splitPlace(place) }).location;
}

export function nameCostCentre(centre: CostCentre): Named {
  const { label, module } = centre;
  const isRuntime = RUNTIME_MODULES.has(module);
  return {
    // A library has one cost centre for all the constants of a module.
    name: label === 'CAF' && module ? `CAF in ${module}` : label,
    fullName: module && module !== label ? `${module}.${label}` : label,
    category: isRuntime ? 'runtime' : 'frame',
    module: isRuntime ? null : module || null,
    location: locationOf(centre),
    approximate: false,
  };
}

/** The function that an info table belongs to, where that is known. */
export function functionOf({ label, symbol }: InfoTable): string | null {
  const name = symbol.replace(/(?:_[a-z]\w{2,5})?_info$/, '');
  return label || (/^(?:sat|block|lvl\d*|ds\d*|)$/.test(name) ? null : sourceName(name));
}

export const isReturnPoint = ({ symbol }: InfoTable): boolean => symbol.startsWith('block_');

/** `findOwner` gives the table of the function that the code lies in, for a frame that does not say. */
export function nameInfoFrame(table: InfoTable, findOwner: () => InfoTable | null): Named {
  const owner = isReturnPoint(table) && !table.label ? findOwner() : null;
  const own = functionOf(owner ?? table);
  const name = own ?? `code in ${table.module}`;
  return {
    name,
    fullName: own ? `${table.module}.${own}` : name,
    category: 'frame',
    module: table.module || null,
    location: locationOf(table) ?? (owner && locationOf(owner)),
    approximate: owner !== null,
  };
}

/** `Posting` from `Posting_Main_1_con_info`. Null for any other kind of closure. */
export function constructorOf({ symbol, module, closureType: number }: InfoTable): string | null {
  if (!closureType(number)?.name.startsWith('CONSTR')) return null;
  const name = symbol.replace(/(?:_\d+)?(?:_con)?_info$/, '');
  return name.endsWith(`_${module}`) ? name.slice(0, -module.length - 1) : name;
}

export function frameOf(named: Named, details: Partial<FrameRecord> = {}): FrameRecord {
  return plainFrame(named.name, { ...named, kind: 'profile', method: 'recorded', ...details });
}

/** Two local functions of one module can have one name, so a cost centre's place is part of its identity. */
export const costCentreKey = ({ fullName, location }: Named): string => `${fullName}\0${location?.span}`;
