// Reads the shallow sizes and references of a range of instances and arrays. Each thread takes one range.
import { type SharedFile, sourceOf } from '../../io/input-file.ts';
import type { Column } from '../../models/columns.ts';
import { elementLabel } from '../../models/heap.ts';
import { textAt, type Texts } from '../../models/texts.ts';
import type { Task } from '../../parallel/workers.ts';
import { type Classes, type JavaClass, lineageOf } from './classes.ts';
import { IdIndex, type IdTables, NO_OBJECT } from './id-index.ts';
import { type Layout, layoutOf, STORAGE, WEAK } from './layout.ts';
import { Piece, type PieceColumns } from './piece.ts';
import { instanceKey } from './sites.ts';
import { type ObjectLayout, Sizes } from './sizes.ts';
import { INSTANCE, OBJECT_ARRAY, ObjectRecord } from './sub-records.ts';
import { DumpWindow, WINDOW_BYTES } from './window.ts';

const OBJECTS_PER_REPORT = 2 ** 16;

/** An edge that comes from a root record, and not from a field. */
export interface RootEdge {
  target: number;
  label: number;
  isException: boolean;
}

export function addRootEdges(piece: Piece, edges: RootEdge[]): void {
  for (const { target, label, isException } of edges)
    if (isException) piece.addException(target, label);
    else piece.addEdge(target, label);
}

/** What every range needs to know of the whole dump, as plain data. */
export interface Surroundings {
  ids: IdTables;
  classes: Pick<Classes, 'all' | 'unknownClass' | 'primitiveArrays'>;
  edgeNames: Texts;
  firstClass: number;
  classLabel: number;
  layout: ObjectLayout;
  /** In the order of their objects. */
  threads: { object: number; edges: RootEdge[] }[];
  /** By object: 1 if a string or collection keeps its contents there. Every range writes to it. */
  isStorage: Uint8Array;
}

export class ObjectReader {
  /** Objects whose class is missing, or does not fit their fields. */
  unreadableCount = 0;
  private readonly window: DumpWindow;
  private readonly around: Surroundings;
  private readonly piece: Piece;
  private readonly index: IdIndex;
  private readonly sizes: Sizes;
  private readonly layouts: (Layout | null)[];
  private readonly record = new ObjectRecord();

  constructor(window: DumpWindow, around: Surroundings, piece: Piece) {
    this.window = window;
    this.around = around;
    this.piece = piece;
    this.index = new IdIndex(around.ids);
    this.sizes = new Sizes(around.layout);
    this.layouts = around.classes.all.map(() => null);
  }

  /** `positions` are those of the objects from `first` on. */
  read(first: number, positions: Column, onProgress: (fraction: number) => void): void {
    let done = 0;
    const readUpTo = (end: number): void => {
      while (done < end) {
        onProgress(done / positions.length);
        this.addObjects(positions.subarray(done, (done = Math.min(end, done + OBJECTS_PER_REPORT))));
      }
    };
    for (const { object, edges } of this.around.threads) {
      if (object < first || object >= first + positions.length) continue;
      readUpTo(object - first);
      addRootEdges(this.piece, edges);
    }
    readUpTo(positions.length);
  }

  private addObjects(positions: Column): void {
    const { window, piece, record } = this;
    const { classes, firstClass, classLabel } = this.around;
    for (let at = 0; at < positions.length; at++) {
      record.read(window, positions[at]);
      const { tag, type, length } = record;
      let own = classes.primitiveArrays[type];
      if (tag === INSTANCE || tag === OBJECT_ARRAY) {
        const object = this.objectAt(record.classIdIndex);
        own = object < firstClass ? classes.unknownClass : classes.all[object - firstClass];
      }
      const body = positions[at] + record.headerBytes;
      piece.addEdge(firstClass + own.index, classLabel);
      if (tag === OBJECT_ARRAY) this.addElements(body, length);
      const size = tag === INSTANCE ? this.addFields(own, body, length) : this.sizes.ofArray(type, length);
      piece.addObject(instanceKey(own), size);
    }
  }

  /** The object whose id is at an index of the window. */
  private objectAt(at: number): number {
    const high = this.window.highWord(at);
    const low = this.window.lowWord(at);
    return (high | low) === 0 ? NO_OBJECT : this.index.findWords(high, low);
  }

  /** Returns the instance's size. */
  private addFields(own: JavaClass, body: number, length: number): number {
    const { window, piece, around } = this;
    const { references, fieldBytes, size, stackWordsAt } = this.layouts[own.index] ?? this.layOut(own);
    if (length < fieldBytes || own === around.classes.unknownClass) {
      this.unreadableCount++;
      return size;
    }
    const at = window.load(body, fieldBytes);
    for (let entry = 0; entry < references.length; entry += 3) {
      const target = this.objectAt(at + references[entry]);
      if (target === NO_OBJECT) continue;
      if (references[entry + 2] === STORAGE) around.isStorage[target] = 1;
      if (references[entry + 2] === WEAK) piece.addException(target, references[entry + 1]);
      else piece.addEdge(target, references[entry + 1]);
    }
    return stackWordsAt < 0 ? size : this.sizes.ofStackChunk(size, window.u32(at + stackWordsAt));
  }

  private layOut(own: JavaClass): Layout {
    const { words, ends } = this.around.edgeNames;
    const nameOf = (_: number, label: number): string =>
      textAt(
        label >>> 2,
        (at) => words[at],
        (at) => ends[at],
      );
    const size = this.sizes.ofInstance(own);
    return (this.layouts[own.index] = layoutOf(lineageOf(own), this.window.idSize, nameOf, size));
  }

  private addElements(body: number, length: number): void {
    const { window, piece } = this;
    const { idSize } = window;
    for (let element = 0; element < length; element++) {
      const target = this.objectAt(window.load(body + element * idSize, idSize));
      if (target !== NO_OBJECT) piece.addEdge(target, elementLabel(element));
    }
  }
}

interface Range {
  file: SharedFile;
  idSize: number;
  aliases: Map<number, number>;
  around: Surroundings;
  first: number;
  positions: Column;
}

export const OBJECTS_TASK: Task<Range, { columns: PieceColumns; unreadableCount: number }> = {
  name: 'hprof-objects',
  run({ file, idSize, aliases, around, first, positions }) {
    const piece = new Piece(positions.length, false);
    const reader = new ObjectReader(
      new DumpWindow(sourceOf(file), idSize, WINDOW_BYTES, aliases),
      around,
      piece,
    );
    reader.read(first, positions, () => {});
    return { columns: piece.columns(), unreadableCount: reader.unreadableCount };
  },
};
