import type { Category } from '../../../shared/contract.ts';
import { plainName } from '../../../shared/text/names.ts';
import { poolLabel, threadName } from '../../../shared/text/threads.ts';
import { plainSite, type Site } from '../../models/heap.ts';
import { Interner } from '../../models/interning.ts';
import { type ClosureType, isFrame } from './closure-types.ts';
import { nameCode, nameFrame, qualifiedName } from './code-names.ts';
import { describeConstructor } from './constructor-names.ts';
import type { Info } from './info-tables.ts';
import { WORD } from './layout.ts';
import type { GhcProcess } from './process.ts';
import { readTso } from './tso.ts';

/** The runtime's own records share two closure types, and only their symbols tell them apart. */
const RUNTIME_RECORDS: Record<string, string> = {
  stg_MVAR_TSO_QUEUE: 'MVar wait queue',
  stg_TVAR_WATCH_QUEUE: 'TVar wait queue',
  stg_TREC_HEADER: 'transaction',
  stg_MSG_THROWTO: 'throwTo message',
  stg_MSG_BLACKHOLE: 'thunk wait message',
  stg_STABLE_NAME: 'StableName',
};

/** What GHC's retainer profile calls the runtime's own objects. */
const SYSTEM = 'SYSTEM.SYSTEM';

/**
 * As GHC's retainer profiler has it, but that a STACK counts as part of its thread.
 */
function isRetainer({ category, name }: ClosureType): boolean {
  return (
    ['thread', 'thunk', 'mutable'].includes(category) || ['MUT_PRIM', 'BLOCKING_QUEUE', 'WEAK'].includes(name)
  );
}

/** Describes the objects of a GHC heap: one site for each info table, thread and CAF. */
export class Sites {
  private readonly process: GhcProcess;
  private readonly sites = new Interner<string, Site>();
  /** By `Info.index`; -1 where it is not known yet or depends on the object. */
  private readonly byInfo: number[] = [];
  private readonly staticByInfo = new Map<number, number>();

  constructor(process: GhcProcess) {
    this.process = process;
  }

  get list(): Site[] {
    return this.sites.values;
  }

  /** The site of all of a table's objects, if they have one and it has been asked for. */
  known({ index }: Info): number | null {
    return index < this.byInfo.length && this.byInfo[index] >= 0 ? this.byInfo[index] : null;
  }

  ofHeapObject(address: number, info: Info): number {
    return this.known(info) ?? this.findHeapSite(address, info);
  }

  /** For a frame or a static closure. */
  ofLooseObject(address: number, info: Info): number {
    if (isFrame(info.type)) return this.ofHeapObject(address, info);
    if (info.type.name === 'IND_STATIC')
      return this.sites.intern(`CAF ${address}`, () => this.describeCaf(address, info));
    let site = this.staticByInfo.get(info.index);
    if (site === undefined) this.staticByInfo.set(info.index, (site = this.findStaticSite(info)));
    return site;
  }

  /** Every static function has a table of its own, but without IPE most are named as their neighbours are. */
  private findStaticSite(info: Info): number {
    const site = Object.assign(this.describe(info), { counted: false });
    const key = site.location
      ? info.index
      : [site.typeFullName, site.fullName, site.module, site.approximate].join();
    return this.sites.intern(`static ${key}`, () => site);
  }

  rootSet(name: string): number {
    return this.standIn(name, 'ROOTS', 'root');
  }

  weakEntry(): number {
    return this.standIn('weak pointer', 'WEAK_ENTRY', 'runtime');
  }

  /** Its objects have the bytes of a block that its live arrays do not take. */
  pinnedBlock(): number {
    const name = 'dead space in a pinned block';
    return this.sites.intern(name, () => ({ ...plainSite(name), category: 'runtime', area: 'pinned' }));
  }

  unreadable(): number {
    return this.standIn('unreadable object', 'UNREADABLE', 'runtime');
  }

  private standIn(name: string, typeFullName: string, category: Category): number {
    return this.sites.intern(name, () => ({
      ...plainSite(name),
      category,
      typeFullName,
      counted: false,
      retainer: typeFullName === 'UNREADABLE' ? null : this.isProfiled ? SYSTEM : name,
    }));
  }

  private get isProfiled(): boolean {
    return this.process.closures.layout.profiled;
  }

  private findHeapSite(address: number, info: Info): number {
    const { closures, names } = this.process;
    if (info.type.shape === 'thread') {
      const thread = readTso(closures, address);
      const name = threadName(thread);
      // Numbered threads do one job, and as separate retainers they would only make sets too large to show.
      const job = thread.label
        ? threadName({ ...thread, label: poolLabel(thread.label) })
        : 'Threads without a label';
      return this.sites.intern(name, () => ({
        ...this.describe(info),
        name,
        fullName: name,
        mergeKey: name,
        retainer: this.isProfiled ? SYSTEM : job,
      }));
    }
    if (this.isProfiled && isRetainer(info.type)) {
      const stack = closures.memory.word(address + WORD);
      return this.sites.intern(`heap ${info.index} ${stack}`, () => ({
        ...this.describe(info),
        retainer: names.costCentreStack(stack) ?? SYSTEM,
      }));
    }
    while (this.byInfo.length <= info.index) this.byInfo.push(-1);
    return (this.byInfo[info.index] = this.sites.intern(`heap ${info.index}`, () => this.describe(info)));
  }

  describe(info: Info): Site {
    const site = this.named(info);
    return this.process.names.selectedField?.(info.address) ? { ...site, isDeclaration: true } : site;
  }

  private named(info: Info): Site {
    const { type, constructorName } = info;
    const code = nameCode(this.process.names, info.address);
    const overhead = this.process.closures.layout.headerBytes - WORD;
    if (constructorName !== null) {
      const { module, shortName, category, plumbing } = describeConstructor(constructorName);
      return {
        ...plainSite(constructorName),
        name: shortName,
        category,
        module: code.method === 'ipe' ? code.module : module,
        location: code.location,
        typeName: shortName,
        plumbing,
        overhead,
      };
    }
    let named = { ...plainName(type.shortName, type.category), fullName: type.name };
    if (isFrame(type)) {
      const frame = nameFrame(code, info);
      named = { ...frame, name: `frame ${frame.name}`, category: 'frame' };
    } else if (code.isRuntime) {
      named.name = RUNTIME_RECORDS[code.function ?? ''] ?? named.name;
    } else if (code.method !== 'none') {
      const { module, location, approximate, display } = code;
      const name = display ? `${type.shortName} ${display}` : `${type.shortName} in ${module}`;
      const fullName = `${type.shortName} ${qualifiedName(code) ?? `in ${module}`}${code.type ? ` :: ${code.type}` : ''}`;
      named = { ...named, name, fullName, module, location, approximate };
    }
    const plumbing = type.shape === 'stack' || type.shape === 'indirection';
    const mergeKey = [named.name, named.module, named.location?.span].join();
    return {
      ...plainSite(type.name),
      ...named,
      typeName: `${type.shortName} (${type.name})`,
      mergeKey,
      counted: !isFrame(type),
      plumbing,
      retainer: isRetainer(type) ? named.name : null,
      overhead,
    };
  }

  /** Evaluation overwrote its info pointer, so its name comes from the executable. */
  private describeCaf(address: number, { type }: Info): Site {
    const { names } = this.process;
    const code = nameCode(names, names.originalInfo(address));
    const own = names.symbol(address);
    const known = own?.exact
      ? {
          ...code,
          display: code.method === 'ipe' ? (code.display ?? own.name) : own.name,
          module: own.module,
          approximate: false,
        }
      : code;
    const place = known.module ? ` in ${known.module}` : '';
    return {
      ...plainSite(type.name),
      name: known.display ? `CAF ${known.display}` : `CAF${place}`,
      fullName: known.display ? `CAF ${qualifiedName(known)}` : `CAF${place}`,
      category: type.category,
      module: known.module,
      location: known.location,
      approximate: known.approximate,
      typeName: type.shortName,
      mergeKey: `CAF ${address}`,
      counted: false,
    };
  }
}
