// The second pass: every object's shallow size and references, garbage included. The edges are Eclipse MAT's.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { IntList } from '../../models/columns.ts';
import { HeapBuilder } from '../../models/heap-builder.ts';
import { elementLabel, namedLabel } from '../../models/heap.ts';
import { CLASS_EDGE, type JavaClass, lineageOf, staticLabel, SUPER_EDGE } from './classes.ts';
import { classWithId, type Dump } from './dump.ts';
import { NO_OBJECT } from './id-index.ts';
import { type Layout, layoutOf, STORAGE, WEAK } from './layout.ts';
import { type Held, NO_FRAME, type SortedRoots, type ThreadRoots } from './roots.ts';
import type { SiteKeys } from './sites.ts';
import type { Sizes } from './sizes.ts';
import { INSTANCE, OBJECT_ARRAY, ObjectRecord, REFERENCE, ROOT_KINDS } from './sub-records.ts';

const OBJECTS_PER_REPORT = 2 ** 16;
const GUESSED_EDGES_PER_OBJECT = 5;

/** After the classes come the boot loader, which no dump has, and the frames that hold locals. */
export class GraphReader {
  /** Its `site` column holds keys from `SiteKeys`. */
  readonly builder: HeapBuilder;
  readonly pathExceptions = new IntList();
  /** By object: 1 if a string or collection keeps its contents there. */
  readonly isStorage: Uint8Array;
  /** Objects whose class is missing, or does not fit their fields. */
  unreadableCount = 0;
  private readonly dump: Dump;
  private readonly keys: SiteKeys;
  private readonly sizes: Sizes;
  private readonly layouts: (Layout | null)[];
  private readonly record = new ObjectRecord();
  private readonly labels = new Map<string, number>();
  private readonly classLabel: number;
  private readonly bootLoader: number;
  private readonly calls: { frame: number; locals: Held }[] = [];

  constructor(dump: Dump, sizes: Sizes, keys: SiteKeys) {
    this.dump = dump;
    this.keys = keys;
    this.builder = new HeapBuilder(dump.ids.length * GUESSED_EDGES_PER_OBJECT);
    this.isStorage = new Uint8Array(dump.ids.length);
    this.sizes = sizes;
    this.layouts = dump.classes.all.map(() => null);
    this.classLabel = this.label(CLASS_EDGE);
    this.bootLoader = dump.ids.length;
  }

  read({ global, threads }: SortedRoots, onProgress: ReportProgress): void {
    const { builder, dump, keys } = this;
    this.addHeld(global, 'both');
    builder.addObject(0, keys.root, 0);
    const readUpTo = (end: number): void => {
      while (builder.objectCount < end) {
        onProgress({ phase: 'Reading references', fraction: builder.objectCount / dump.firstClass });
        this.addObjects(Math.min(end, builder.objectCount + OBJECTS_PER_REPORT));
      }
    };
    for (const each of threads) {
      readUpTo(each.thread.object);
      this.addLocals(each);
      this.addObjects(each.thread.object + 1);
    }
    readUpTo(dump.firstClass);
    for (const each of dump.classes.all) this.addClass(each);
    const { loaderClass } = dump.classes;
    builder.addEdge(dump.firstClass + loaderClass.index, this.classLabel);
    builder.addObject(0, keys.bootLoader, this.sizes.ofInstance(loaderClass));
    for (const { frame, locals } of this.calls) {
      this.addHeld(locals, 'paths');
      builder.addObject(0, keys.ofFrame(frame), 0);
    }
  }

  label(name: string): number {
    const label = this.labels.get(name) ?? namedLabel(this.dump.classes.edgeNames.add(name));
    this.labels.set(name, label);
    return label;
  }

  private addObjects(end: number): void {
    const { builder, dump, record } = this;
    const { window, positions, ids, classes, firstClass } = dump;
    for (let object = builder.objectCount; object < end; object++) {
      record.read(window, positions[object]);
      const { tag, type, length } = record;
      const own =
        tag === INSTANCE || tag === OBJECT_ARRAY
          ? classWithId(dump, window.id(record.classIdIndex))
          : classes.primitiveArrays[type];
      const body = positions[object] + record.headerBytes;
      builder.addEdge(firstClass + own.index, this.classLabel);
      if (tag === OBJECT_ARRAY) this.addElements(body, length);
      const size = tag === INSTANCE ? this.addFields(own, body, length) : this.sizes.ofArray(type, length);
      builder.addObject(ids[object], this.keys.ofInstance(own), size);
    }
  }

  /** Returns the instance's size. */
  private addFields(own: JavaClass, body: number, length: number): number {
    const { window, index, classes } = this.dump;
    const { references, fieldBytes, size, stackWordsAt } = this.layouts[own.index] ?? this.layOut(own);
    if (length < fieldBytes || own === classes.unknownClass) {
      this.unreadableCount++;
      return size;
    }
    const at = window.load(body, fieldBytes);
    for (let entry = 0; entry < references.length; entry += 3) {
      const id = window.id(at + references[entry]);
      const target = id === 0 ? NO_OBJECT : index.find(id);
      if (target === NO_OBJECT) continue;
      if (references[entry + 2] === STORAGE) this.isStorage[target] = 1;
      else if (references[entry + 2] === WEAK) this.pathExceptions.push(this.builder.edgeCount);
      this.builder.addEdge(target, references[entry + 1]);
    }
    return stackWordsAt < 0 ? size : this.sizes.ofStackChunk(size, window.u32(at + stackWordsAt));
  }

  private layOut(own: JavaClass): Layout {
    const { window, classes } = this.dump;
    const size = this.sizes.ofInstance(own);
    return (this.layouts[own.index] = layoutOf(lineageOf(own), window.idSize, classes.nameOf, size));
  }

  private addElements(body: number, length: number): void {
    const { window, index } = this.dump;
    for (let element = 0; element < length; element++) {
      const id = window.idAt(body + element * window.idSize);
      const target = id === 0 ? NO_OBJECT : index.find(id);
      if (target !== NO_OBJECT) this.builder.addEdge(target, elementLabel(element));
    }
  }

  private addClass(own: JavaClass): void {
    const { builder } = this;
    const { window, index, classes, firstClass } = this.dump;
    const { id, loaderId, statics } = own.dump;
    const refer = (targetId: number, label: number): void => {
      const target = index.find(targetId);
      if (target !== NO_OBJECT) builder.addEdge(target, label);
    };
    builder.addEdge(firstClass + classes.classClass.index, namedLabel(own.firstName));
    if (own.parent) builder.addEdge(firstClass + own.parent.index, this.label(SUPER_EDGE));
    if (loaderId === 0) builder.addEdge(this.bootLoader, this.label('<loader>'));
    else refer(loaderId, this.label('<loader>'));
    statics.forEach(({ type, offset }, at) => {
      if (type === REFERENCE) refer(window.idAt(offset), staticLabel(own.firstName, at));
    });
    builder.addObject(id, this.keys.ofClass(own), this.sizes.ofClass(own));
  }

  /** For dominators a thread holds its locals itself, as in MAT. Paths go through the frame instead. */
  private addLocals({ thread, locals }: ThreadRoots): void {
    for (const [depth, held] of [...locals].sort(([a], [b]) => a - b)) {
      this.addHeld(held, depth === NO_FRAME ? 'both' : 'dominators');
      if (depth === NO_FRAME) continue;
      const call = this.calls.push({ frame: thread.frames.values[depth], locals: held });
      this.builder.addEdge(this.bootLoader + call, this.label('<stack>'));
    }
  }

  private addHeld({ values, length }: Held, countsFor: 'dominators' | 'paths' | 'both'): void {
    for (let at = 0; at < length; at += 2) {
      if (countsFor !== 'both') this.pathExceptions.push(this.builder.edgeCount);
      const label = this.label(`<${ROOT_KINDS.get(values[at + 1])?.name}>`);
      this.builder.addEdge(countsFor === 'paths' ? ~values[at] : values[at], label);
    }
  }
}
