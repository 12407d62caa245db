import type { Frame, Named } from '../../../shared/contract.ts';
import type { Info } from './info-tables.ts';
import type { CodeNames } from './process.ts';

/** What is known of the code behind an info pointer. */
export interface CodeName extends Pick<Frame, 'function' | 'method' | 'module' | 'location' | 'approximate'> {
  /** The function to show, if any is known. */
  display: string | null;
  type: string | null;
  isRuntime: boolean;
}

/** The runtime's frames that stand for something a programmer wrote. */
const RUNTIME_FRAMES: Record<string, string> = {
  stg_block_takemvar: 'takeMVar',
  stg_block_readmvar: 'readMVar',
  stg_block_putmvar: 'putMVar',
  stg_block_throwto: 'throwTo',
  stg_maskAsyncExceptionszh_ret: 'unmask',
  stg_maskUninterruptiblezh_ret: 'unmask',
  stg_unmaskAsyncExceptionszh_ret: 'mask',
  stg_keepAlive_frame: 'keepAlive',
  stg_prompt_frame: 'prompt',
  stg_enter: 'forcing a value',
  stg_noDuplicate: 'noDuplicate',
  stg_forceIO: 'running an IO action',
};

function runtimeName(symbol: string): string {
  if (/^stg_ap_[a-z\d]+$/.test(symbol)) return 'applying a function';
  if (/^stg_ret_[a-z\d]+$/.test(symbol)) return 'returning a value';
  if (symbol.startsWith('stg_unpack_cstring')) return 'string literal';
  return RUNTIME_FRAMES[symbol] ?? symbol;
}

/** The name that a programmer wrote, from one that the compiler derived. */
export function sourceName(symbol: string): string {
  // Workers and specialisations: `$wgo`, `$sinsert`, and `insert_$sgo4` for one lifted out of `insert`.
  const name = symbol.replace(/^(\$[ws](?!el:))+(?=.)/, '').replace(/(?<=.)_\$[ws].+$/, '');
  const field = /^\$(?:fld|sel):(?:[^:]+:(?=[\p{Ll}_]))?([^:]+)/u.exec(name);
  if (field) return field[1];
  const instance = /^\$f(\p{Lu}.*?)(?:_\$c(.+))?$/u.exec(name);
  if (instance) return instance[2] ? `${instance[2]} of ${instance[1]}` : `instance ${instance[1]}`;
  return name.replace(/^\$c(?=.)/, '');
}

export function nameCode(names: CodeNames, info: number): CodeName {
  const entry = names.provenance(info);
  const found = entry?.label ? null : names.symbol(info);
  // A symbol of another module is a neighbour, not the owner.
  const symbol = entry && found?.module !== entry.module ? null : found;
  const isRuntime = symbol?.module === null;
  const guess = symbol && (isRuntime ? runtimeName(symbol.name) : sourceName(symbol.name));
  return {
    function: entry ? entry.label : symbol?.name || null,
    display: entry?.label ?? (guess || null),
    method: entry ? 'ipe' : symbol ? 'symbol' : 'none',
    module: entry?.module ?? symbol?.module ?? null,
    location: entry?.location ?? null,
    approximate: symbol !== null && !symbol.exact,
    type: entry?.type ?? null,
    isRuntime,
  };
}

export function qualifiedName({ module, display }: CodeName): string | null {
  return module && display ? `${module}.${display}` : display;
}

export function nameFrame(code: CodeName, { type }: Info): Named {
  const { module, location, approximate, isRuntime, display } = code;
  if (type.category === 'runtime' || type.shape === 'bytecode-frame') {
    return {
      name: type.shortName,
      fullName: type.name,
      category: type.category,
      module,
      location,
      approximate: false,
    };
  }
  const name = display ?? (module ? `code in ${module}` : 'unnamed code');
  return {
    name,
    fullName: qualifiedName(code) ?? name,
    category: isRuntime ? 'runtime' : 'frame',
    module,
    location,
    approximate,
  };
}
