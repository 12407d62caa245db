// The second pass: every object's shallow size and references, garbage included. The edges are Eclipse MAT's.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { newSharedBytes } from '../../models/columns.ts';
import { namedLabel, ROOT } from '../../models/heap.ts';
import type { Workers } from '../../parallel/workers.ts';
import { CLASS_EDGE, type JavaClass, staticLabel, SUPER_EDGE } from './classes.ts';
import type { Dump } from './dump.ts';
import { NO_OBJECT } from './id-index.ts';
import { addRootEdges, ObjectReader, OBJECTS_TASK, type RootEdge, type Surroundings } from './objects.ts';
import { Piece } from './piece.ts';
import { type Held, NO_FRAME, type SortedRoots, type ThreadRoots } from './roots.ts';
import type { SiteKeys } from './sites.ts';
import type { Sizes } from './sizes.ts';
import { REFERENCE, ROOT_KINDS } from './sub-records.ts';

/** Fewer are read before a worker has started and compiled its code. */
const MIN_OBJECTS_FOR_WORKER = 600_000;

/** After the classes come the boot loader, which no dump has, and the frames that hold locals. */
export class GraphReader {
  /** Its `site` column holds keys from `SiteKeys`. */
  readonly piece: Piece;
  /** By object: 1 if a string or collection keeps its contents there. */
  readonly isStorage: Uint8Array;
  /** Objects whose class is missing, or does not fit their fields. */
  unreadableCount = 0;
  private readonly dump: Dump;
  private readonly keys: SiteKeys;
  private readonly sizes: Sizes;
  private readonly labels = new Map<string, number>();
  private readonly classLabel: number;
  private readonly bootLoader: number;
  private readonly calls: { frame: number; locals: Held }[] = [];

  constructor(dump: Dump, sizes: Sizes, keys: SiteKeys) {
    this.dump = dump;
    this.keys = keys;
    // Each frame that is added has a root record.
    this.piece = new Piece(dump.count + dump.roots.id.length + 2, true);
    this.isStorage = newSharedBytes(dump.count);
    this.sizes = sizes;
    this.classLabel = this.label(CLASS_EDGE);
    this.bootLoader = dump.count;
  }

  async read({ global, threads }: SortedRoots, onProgress: ReportProgress, workers: Workers): Promise<void> {
    const { piece, dump, keys } = this;
    if (dump.broken) piece.addEdge(ROOT, this.label('<unknown>'));
    addRootEdges(piece, this.edgesTo(global, 'both'));
    piece.addObject(keys.root, 0);
    await this.addObjects(this.surroundings(threads), onProgress, workers);
    for (const each of dump.classes.all) this.addClass(each);
    const { loaderClass } = dump.classes;
    piece.addEdge(dump.firstClass + loaderClass.index, this.classLabel);
    piece.addObject(keys.bootLoader, this.sizes.ofInstance(loaderClass));
    for (const { frame, locals } of this.calls) {
      addRootEdges(piece, this.edgesTo(locals, 'paths'));
      piece.addObject(keys.ofFrame(frame), 0);
    }
  }

  label(name: string): number {
    const label = this.labels.get(name) ?? namedLabel(this.dump.classes.edgeNames.add(name));
    this.labels.set(name, label);
    return label;
  }

  private surroundings(roots: ThreadRoots[]): Surroundings {
    const { index, classes, firstClass } = this.dump;
    const { all, unknownClass, primitiveArrays } = classes;
    const threads = roots.map((each) => ({ object: each.thread.object, edges: this.edgesOfThread(each) }));
    return {
      ids: index.tables,
      classes: { all, unknownClass, primitiveArrays },
      // Only now, since adding a label can move the names.
      edgeNames: classes.edgeNames.build(),
      firstClass,
      classLabel: this.classLabel,
      layout: this.sizes.layout,
      threads,
      isStorage: this.isStorage,
    };
  }

  /** This thread reads the first range into the heap itself, and then appends those of the workers. */
  private async addObjects(
    around: Surroundings,
    onProgress: ReportProgress,
    workers: Workers,
  ): Promise<void> {
    const { file, window, positions, firstClass } = this.dump;
    const { idSize, aliases } = window;
    const parts = workers.partsFor(firstClass - 1, MIN_OBJECTS_FOR_WORKER);
    const startOf = (part: number): number => 1 + Math.floor(((firstClass - 1) * part) / parts);
    const others = Array.from({ length: parts - 1 }, (_, other) => {
      const first = startOf(other + 1);
      const own = positions.slice(first, startOf(other + 2));
      const range = { file: file.share(), idSize, aliases, around, first, positions: own };
      return workers.run(OBJECTS_TASK, range, { transfer: [own.buffer] });
    });
    for (const other of others) other.catch(() => {});
    const reader = new ObjectReader(window, around, this.piece);
    reader.read(1, positions.subarray(1, startOf(1)), (fraction) =>
      onProgress({ phase: 'Reading references', fraction }),
    );
    this.unreadableCount = reader.unreadableCount;
    for (const other of others) {
      const { columns, unreadableCount } = await other;
      this.piece.append(columns);
      this.unreadableCount += unreadableCount;
    }
  }

  private addClass(own: JavaClass): void {
    const { piece } = this;
    const { window, index, classes, firstClass } = this.dump;
    const { loaderId, statics } = own.dump;
    const refer = (targetId: number, label: number): void => {
      const target = index.find(targetId);
      if (target !== NO_OBJECT) piece.addEdge(target, label);
    };
    piece.addEdge(firstClass + classes.classClass.index, namedLabel(own.firstName));
    if (own.parent) piece.addEdge(firstClass + own.parent.index, this.label(SUPER_EDGE));
    if (loaderId === 0) piece.addEdge(this.bootLoader, this.label('<loader>'));
    else refer(loaderId, this.label('<loader>'));
    statics.forEach(({ type, offset }, at) => {
      if (type === REFERENCE) refer(window.idAt(offset), staticLabel(own.firstName, at));
    });
    piece.addObject(this.keys.ofClass(own), this.sizes.ofClass(own));
  }

  /** For dominators a thread holds its locals itself, as in MAT. Paths go through the frame instead. */
  private edgesOfThread({ thread, locals }: ThreadRoots): RootEdge[] {
    return [...locals]
      .sort(([a], [b]) => a - b)
      .flatMap(([depth, held]) => {
        if (depth === NO_FRAME) return this.edgesTo(held, 'both');
        const call = this.calls.push({ frame: thread.frames.values[depth], locals: held });
        const edges = this.edgesTo(held, 'dominators');
        return [
          ...edges,
          { target: this.bootLoader + call, label: this.label('<stack>'), isException: false },
        ];
      });
  }

  private edgesTo({ values, length }: Held, countsFor: 'dominators' | 'paths' | 'both'): RootEdge[] {
    return Array.from({ length: length / 2 }, (_, root) => ({
      target: countsFor === 'paths' ? ~values[2 * root] : values[2 * root],
      label: this.label(`<${ROOT_KINDS.get(values[2 * root + 1])?.name}>`),
      isException: countsFor !== 'both',
    }));
  }
}
