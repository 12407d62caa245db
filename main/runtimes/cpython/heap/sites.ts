// The site of each kind of Python object: its name, its source, and how the analyses treat it.
import type { Category } from '../../../../shared/contract.ts';
import { type SourceLocation, wholeLine } from '../../../../shared/source/location.ts';
import { code } from '../../../../shared/text/names.ts';
import { poolLabel, threadName } from '../../../../shared/text/threads.ts';
import { plainSite, ROOT, type Site, type StoredHeap } from '../../../models/heap.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import { attribute, attributesOf, dictOf } from '../attributes.ts';
import { Code } from '../code.ts';
import { PACKAGES, STANDARD_LIBRARY } from '../library-files.ts';
import { entriesOf } from '../dicts.ts';
import { generatorFrame, generatorState, untagged } from '../frames.ts';
import type { Objects } from '../objects.ts';
import type { PythonProcess } from '../process.ts';
import type { ThreadState } from '../thread-states.ts';
import { Doings } from '../threads/doings.ts';
import { FLAG, type Kind, type PyType } from '../types.ts';
import { LRU_CACHE, SMALL_VIEW } from '../findings/causes.ts';
import { isSmallView } from './numpy.ts';

const ROOT_NAME = 'Python’s roots';
const CATEGORIES: Record<Kind, Category> = {
  str: 'bytes', bytes: 'bytes', bytearray: 'bytes', ndarray: 'bytes',
  tuple: 'collection', list: 'collection', dict: 'collection', set: 'collection', deque: 'collection',
  type: 'runtime', module: 'runtime', code: 'runtime', cell: 'runtime', frame: 'runtime', weakref: 'runtime',
  function: 'function', generator: 'data', int: 'data', float: 'data', other: 'data',
}; // prettier-ignore

export const isPythonHeap = (stored: StoredHeap): boolean => stored.siteOf(ROOT).name === ROOT_NAME;

const isLibraryFile = (file: string): boolean => STANDARD_LIBRARY.test(file) || PACKAGES.test(file);

type Origin = Pick<Site, 'module' | 'location' | 'sourceFile' | 'isLibrary'>;

/** A module without a file is built in, unless it is what `python -c` runs. */
function originIn(module: string, file: string | null, location: SourceLocation | null = null): Origin {
  const isLibrary = file === null ? module !== '__main__' : isLibraryFile(file);
  return { module, location, isLibrary, sourceFile: !isLibrary && file?.endsWith('.py') ? file : null };
}

function standIn(name: string, category: Category): Site {
  return { ...plainSite(name), category, typeFullName: 'ROOTS', counted: false, retainer: name };
}

export class Sites {
  /** By the address of its dictionary, which stands for a module, since functions point at that. */
  readonly modules = new Map<number, { name: string; module: number }>();
  private readonly modulesByName = new Map<string, number>();
  private readonly objects: Objects;
  private readonly doings: Doings;
  private readonly heap: ProcessHeap;
  private readonly byType: number[] = [];
  private readonly smallViews: number[] = [];
  private readonly byCode = new Map<number, number>();
  private readonly byName = new Map<string, number>();
  private readonly byFrame = new Map<FrameRecord, number>();

  constructor(process: PythonProcess, heap: ProcessHeap) {
    const { objects, moduleTables } = process;
    this.doings = new Doings(process);
    this.objects = objects;
    this.heap = heap;
    for (const entries of moduleTables.map((table) => entriesOf(objects, table))) {
      for (let index = 0; index < entries.count; index++) {
        const [key, module] = [objects.text(entries.key(index)), entries.value(index)];
        const type = objects.typeOf(module);
        if (key === null || type?.kind !== 'module') continue;
        if (!this.modulesByName.has(key)) this.modulesByName.set(key, module);
        const name = objects.text(attribute(objects, module, '__name__')) ?? key;
        this.modules.set(dictOf(objects, module, type), { name, module });
      }
    }
  }

  of(object: number, type: PyType): number {
    // A census describes a type by its first site, which must be the plain one.
    const plain = (this.byType[type.number] ??= this.heap.addSite(this.instanceSite(type)));
    switch (type.kind) {
      case 'type':
        return this.ofClass(object, plain);
      case 'function':
        return this.ofFunction(object, plain);
      case 'generator':
        return this.ofGenerator(object, plain);
      case 'ndarray':
        return isSmallView(this.objects, object)
          ? (this.smallViews[type.number] ??= this.variant(plain, `${type.name}${SMALL_VIEW}`, {
              retainer: null,
            }))
          : plain;
      default:
        return type.name === LRU_CACHE ? this.ofCache(object, plain) : plain;
    }
  }

  ofModule(dict: number, type: PyType): number {
    const { name = '', module = 0 } = this.modules.get(dict) ?? {};
    const origin = originIn(name, this.fileOf(module));
    return this.variant(this.of(dict, type), `module ${name}`, {
      ...origin,
      category: 'global',
      owner: code(name),
    });
  }

  ofFrame(record: FrameRecord): number {
    let site = this.byFrame.get(record);
    if (site !== undefined) return site;
    const { name, fullName, module, location } = record;
    site = this.heap.addSite({
      ...standIn(`frame ${name}`, 'frame'),
      ...{ fullName, module, location, retainer: null },
      mergeKey: `${location?.file} ${fullName}:${location?.line}`,
      isLibrary: isLibraryFile(location?.file ?? ''),
    });
    this.byFrame.set(record, site);
    return site;
  }

  ofThread(state: ThreadState): number {
    const { thread } = state;
    const name = thread
      ? threadName({ id: thread.id, label: this.doings.nameOf(state) })
      : 'Thread that is not in the dump';
    return this.heap.addSite({ ...standIn(name, 'thread'), mergeKey: poolLabel(name) });
  }

  /** With a `rootName`, findings can speak of it as a holder. */
  ofRoots(name = ROOT_NAME, rootName: string | null = null): number {
    return this.heap.addSite({ ...standIn(name, rootName ? 'runtime' : 'root'), rootName });
  }

  ofUnreadable(): number {
    return this.heap.addSite({ ...plainSite('(unreadable)'), category: 'runtime', counted: false });
  }

  /** Its module has it under its name, so it is alive whatever its instances do. */
  isImportable({ address, module, name }: PyType): boolean {
    return attribute(this.objects, this.modulesByName.get(module) ?? 0, name) === address;
  }

  private fileOf(module: number): string | null {
    return this.objects.text(attribute(this.objects, module, '__file__'));
  }

  private instanceSite(type: PyType): Site {
    const { name, fullName, module, kind } = type;
    const origin = this.originOf(type);
    // A named tuple is a record.
    const isRecord = kind === 'tuple' && module !== 'builtins';
    return {
      ...plainSite(fullName),
      ...origin,
      name,
      typeName: name,
      category: isRecord ? 'data' : CATEGORIES[kind],
      retainer: origin.isLibrary ? null : name,
      owner: module === 'builtins' ? null : code(name),
    };
  }

  /** Before 3.13 a class does not keep its line, so that of its first method stands in. */
  private originOf({ address, module, flags }: PyType): Origin {
    const { objects } = this;
    const file = this.fileOf(this.modulesByName.get(module) ?? 0);
    if (!(flags & FLAG.heapType) || file === null) return originIn(module, file);
    const stated = objects.integer(attribute(objects, address, '__firstlineno__'));
    const method = attributesOf(objects, address)
      .filter(([, value]) => objects.kindOf(value) === 'function')
      .map(([, value]) => this.codeAt(objects.memory.word(value + objects.layout.function.code)));
    const line = Number(stated ?? method.find((one) => one?.file === file)?.firstLine ?? 0);
    return originIn(module, file, line > 0 && line < 2 ** 31 ? wholeLine(file, line) : null);
  }

  private ofClass(object: number, plain: number): number {
    const type = this.objects.types.at(object);
    if (!type) return plain;
    // A census by type shows the module of a row's largest site.
    const { module } = this.heap.sites[plain];
    const fields = { ...this.originOf(type), module, category: 'global' as const, owner: code(type.name) };
    const fullName = `class ${type.fullName}`;
    // Classes that a program makes again and again are one kind.
    const known = this.byName.get(fullName);
    if (known !== undefined) return known;
    const site = this.variant(plain, `class ${type.name}`, { ...fields, fullName, mergeKey: fullName });
    this.byName.set(fullName, site);
    return site;
  }

  private ofFunction(object: number, plain: number): number {
    const { memory, layout } = this.objects;
    if (memory.word(object + layout.function.closure) === 0) return plain;
    return this.ofCode(memory.word(object + layout.function.code), plain, 'closure');
  }

  /** A function's first line is that of its decorator. */
  private ofCache(object: number, plain: number): number {
    const { objects } = this;
    const wrapped = attribute(objects, object, '__wrapped__');
    const one =
      objects.kindOf(wrapped) === 'function' &&
      this.codeAt(objects.memory.word(wrapped + objects.layout.function.code));
    if (!one || one.firstLine <= 0 || isLibraryFile(one.file)) return plain;
    const key = `cache ${one.file}:${one.firstLine}`;
    const site =
      this.byName.get(key) ??
      this.heap.addSite({ ...this.heap.sites[plain], location: wholeLine(one.file, one.firstLine) });
    this.byName.set(key, site);
    return site;
  }

  private ofGenerator(object: number, plain: number): number {
    const { objects } = this;
    if (generatorState(objects, object) === 'finished') return plain;
    const address = untagged(objects.memory.word(generatorFrame(objects, object) + objects.layout.code));
    return this.ofCode(address, plain, this.heap.sites[plain].name);
  }

  private ofCode(address: number, plain: number, noun: string): number {
    // A generator function can be a closure too.
    const key = address + Number(noun === 'closure');
    let site = this.byCode.get(key);
    if (site !== undefined) return site;
    const one = this.codeAt(address);
    const kind = this.heap.sites[plain].name;
    site =
      !one || (noun === 'closure' && !one.name.includes('<locals>'))
        ? plain
        : this.variant(plain, `${kind} ${one.name}`, {
            mergeKey: `${kind} ${one.file} ${one.name}`,
            location: one.file && one.firstLine > 0 ? wholeLine(one.file, one.firstLine) : null,
            isLibrary: isLibraryFile(one.file),
            owner: `the ${noun.replace('_', ' ')} ${code(one.name)}`,
            retainer: null,
            isCall: noun !== 'closure',
          });
    this.byCode.set(key, site);
    return site;
  }

  private codeAt(address: number): Code | null {
    const { objects } = this;
    return objects.kindOf(address) === 'code' ? Code.read(objects.memory, objects.layout, address) : null;
  }

  /** It counts under the type of the plain site. */
  private variant(plain: number, name: string, fields: Partial<Site>): number {
    const names = { name, fullName: name, mergeKey: name, retainer: name };
    return this.heap.addSite({ ...this.heap.sites[plain], ...names, ...fields });
  }
}
