// The sites and edge labels of Go's heap.
import type { Category, SiteIndex } from '../../../../shared/contract.ts';
import { wholeLine } from '../../../../shared/source/location.ts';
import { formatCount } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import type { GoCall } from '../../../debuginfo/go/pclntab.ts';
import { plainSite, type Site } from '../../../models/heap.ts';
import { rootSite } from '../../malloc/roots.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import type { Goroutine } from '../goroutines.ts';
import { type GoProcess, WORD } from '../process.ts';
import type { CodePoint } from '../stack-walk.ts';
import { entryPath, fieldPath } from '../types/field-paths.ts';
import { packageOf, shortName } from '../types/go-type.ts';
import { BOX_PREFIX, type Shape, SYNC_MAP } from '../types/shapes.ts';
import type { Span } from './spans.ts';

/** The `typeVariant` of a value that is in a global or on a stack. */
export const OUTSIDE_HEAP = 'outside the heap';
/** End the names of objects without a type. */
export const UNTYPED = { pointers: ' bytes with pointers', plain: ' bytes without pointers' };
/** In anything larger, labels are not kept by offset. */
const MAX_CACHED_WORDS = 4096;
const PLUMBING_NAMES: [RegExp, string][] = [
  [/^\[\]\*table</, 'map directory'],
  [/^table</, 'map table'],
  [/^(?:\[\])?(?:noalg\.)?map\.group\[/, 'map groups'],
  [/^(?:\[\])?(?:bucket<|(?:noalg\.)?map\.bucket\[)/, 'map buckets'],
];

const lineOf = ({ file, line }: GoCall): Site['location'] => (file && line ? wholeLine(file, line) : null);

function categoryOf({ form, name, size, type }: Shape): Category {
  if (form === 'closure') return 'function';
  if (name === 'runtime.sudog') return 'runtime';
  if (form === 'value')
    return name === SYNC_MAP
      ? 'collection'
      : type.kind !== 'array'
        ? 'data'
        : type.element()?.size === 1
          ? 'bytes'
          : 'collection';
  return size === 1 && form !== 'buffer' ? 'bytes' : 'collection';
}

export class GoSites {
  private readonly process: GoProcess;
  private readonly heap: ProcessHeap;
  private readonly mainModule: string | null;
  private readonly byShape: (SiteIndex | undefined)[] = [];
  private readonly untyped = new Map<number, SiteIndex>();
  private readonly others = new Map<string | CodePoint, SiteIndex>();
  private readonly labels: ((number | undefined)[] | undefined)[] = [];
  private readonly offsets: (number | undefined)[] = [];

  constructor(process: GoProcess, heap: ProcessHeap, mainModule: string | null) {
    [this.process, this.heap, this.mainModule] = [process, heap, mainModule];
  }

  ofShape(shape: Shape): SiteIndex {
    return (this.byShape[shape.id] ??= this.heap.addSite(this.describe(shape)));
  }

  ofUntyped({ slotBytes, hasPointers }: Span): SiteIndex {
    const key = slotBytes + Number(hasPointers);
    let site = this.untyped.get(key);
    if (site !== undefined) return site;
    const name = formatCount(slotBytes) + (hasPointers ? UNTYPED.pointers : UNTYPED.plain);
    site = this.heap.addSite({ ...plainSite(name), category: hasPointers ? 'data' : 'bytes' });
    this.untyped.set(key, site);
    return site;
  }

  /** Of the objects of a site that the heap profile saw a call allocate. */
  sampled(site: SiteIndex, call: GoCall): SiteIndex {
    return this.once(`${site} ${call.file}:${call.line}`, () => ({
      ...this.heap.sites[site],
      location: lineOf(call),
    }));
  }

  /** They have no objects, and tell a search of the source where to look. */
  addOwnFiles(): void {
    for (const file of this.process.table.filesOf((name) => this.origin(name).isLibrary === false))
      this.heap.addSite({ ...plainSite('source file'), counted: false, sourceFile: file });
  }

  outsideHeap(shape: Shape): SiteIndex {
    return this.once(`${shape.id}`, () => ({
      ...this.describe(shape),
      counted: false,
      typeVariant: OUTSIDE_HEAP,
    }));
  }

  /** `hasFields` if its pointers are in fields that can be named as holders. */
  ofGlobal(fullName: string, hasFields: boolean): SiteIndex {
    const name = shortName(fullName);
    const phrase = `the global ${code(name)}`;
    return this.heap.addSite({
      ...rootSite(name, 'global', phrase),
      ...this.origin(fullName),
      fullName,
      typeFullName: 'GLOBAL',
      typeName: 'global',
      mergeKey: fullName,
      owner: hasFields ? phrase : null,
    });
  }

  ofGoroutine({ id }: Goroutine): SiteIndex {
    const name = `Goroutine ${id}`;
    return this.heap.addSite({
      ...plainSite('runtime.g'),
      name,
      fullName: name,
      mergeKey: name,
      category: 'thread',
      retainer: 'goroutines',
    });
  }

  ofFrame(point: CodePoint): SiteIndex {
    return this.once(point, () => {
      const calls = this.process.table.callsAt(point.func, point.lookupPc);
      const call = calls.find(({ isStandard }) => !isStandard) ?? calls[calls.length - 1];
      return {
        ...plainSite(`frame ${call.name}`),
        ...this.origin(call.name),
        name: `frame ${shortName(call.name)}`,
        category: 'frame',
        location: lineOf(call),
        counted: false,
      };
    });
  }

  /** Of the pointer at an offset in a value. */
  labelIn(shape: Shape | null, offset: number): number {
    const word = offset / WORD;
    if (!shape) return (this.offsets[word] ??= this.heap.label(`+${offset}`));
    const labels = (this.labels[shape.id] ??= []);
    let label = labels[word];
    if (label !== undefined) return label;
    // Paths pass over a map's parts, so the header's field stands for the step to an entry.
    label = this.heap.label(
      shape.form === 'map' ? 'entry' : (shape.isPlumbing ? entryPath : fieldPath)(shape.type, offset),
    );
    if (word < MAX_CACHED_WORDS) labels[word] = label;
    return label;
  }

  private describe(shape: Shape): Site {
    const { form, name: fullName, isPlumbing, type } = shape;
    const name = PLUMBING_NAMES.find(([pattern]) => pattern.test(fullName))?.[1] ?? shortName(fullName);
    // One row of a census has the groups of all maps.
    const typeFullName = isPlumbing && name.startsWith('map ') ? name : fullName;
    const category = isPlumbing ? 'collection' : categoryOf(shape);
    const site: Site = {
      ...plainSite(fullName),
      name,
      typeName: name,
      typeFullName,
      category,
      plumbing: isPlumbing,
    };
    if (form === 'closure') {
      const func = this.process.functionAt(shape.entry);
      const call = func && this.process.table.callsAt(func, func.entry).at(-1);
      return { ...site, ...this.origin(call?.name ?? ''), location: call ? lineOf(call) : null };
    }
    if (category !== 'data') return site;
    if (fullName.startsWith(BOX_PREFIX)) return { ...site, plumbing: true };
    return { ...site, ...this.origin(fullName), owner: type.kind === 'struct' ? code(name) : null };
  }

  private origin(name: string): Pick<Site, 'module' | 'isLibrary'> {
    const module = packageOf(name);
    if (module === null) return { module };
    return { module, isLibrary: module !== 'main' && !`${module}/`.startsWith(`${this.mainModule}/`) };
  }

  private once(key: string | CodePoint, describe: () => Site): SiteIndex {
    let site = this.others.get(key);
    if (site === undefined) this.others.set(key, (site = this.heap.addSite(describe())));
    return site;
  }
}
