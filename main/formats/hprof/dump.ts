// What the first pass learns of a dump. Threads and the heap are both read from this.
import { formatCount, plural } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { InputFile } from '../../io/input-file.ts';
import type { Column } from '../../models/columns.ts';
import { Classes, type JavaClass } from './classes.ts';
import { IdIndex, indexIds } from './id-index.ts';
import { type Break, type Header, readRecords, type Records, type Span } from './records.ts';
import { type Roots, Scan } from './scan.ts';
import { DumpWindow, WINDOW_BYTES } from './window.ts';

/** Objects are numbered thus: the root, instances and arrays as the file has them, then classes. */
export interface Dump {
  file: InputFile;
  window: DumpWindow;
  records: Records;
  classes: Classes;
  roots: Roots;
  /** These two have room for more than `count` objects. */
  ids: Float64Array;
  positions: Column;
  count: number;
  index: IdIndex;
  firstClass: number;
  systemHeaps: Span[];
  overrunCount: number;
  virtualThreads: Int32Array;
  broken: Break | null;
}

export function readDump(file: InputFile, { idSize }: Header, wanted: number): Dump {
  const window = new DumpWindow(file, idSize, WINDOW_BYTES);
  const scan = new Scan(window);
  const records = readRecords(window, wanted, (span, known) => scan.readSegment(span, known));
  if (wanted > Math.max(1, records.dumpCount))
    throw new InputError(`it holds ${plural(records.dumpCount, 'heap dump')}, not ${wanted}.`, 'first-dump');
  const broken = scan.broken ?? records.broken;
  if (scan.count === 1 && scan.classDumps.length === 0) {
    throw new InputError(
      broken
        ? `it has no heap: it is ${broken.cause} at byte ${formatCount(broken.offset)}, before any object. Take the dump again, on a disk with room for it.`
        : 'its heap has no objects.',
    );
  }
  const classes = new Classes(scan.classDumps, records);
  const firstClass = scan.count;
  for (const { dump } of classes.all) scan.add(dump.id, dump.start);
  const { ids, count, roots, positions, systemHeaps, overrunCount } = scan;
  const index = new IdIndex(indexIds(ids.subarray(0, count)));
  return {
    file,
    window,
    records,
    classes,
    roots,
    ids,
    positions,
    count,
    index,
    firstClass,
    systemHeaps,
    overrunCount,
    virtualThreads: scan.virtualThreads.toColumn(),
    broken,
  };
}

export function classWithId({ index, classes, firstClass }: Dump, id: number): JavaClass {
  const object = index.find(id);
  return object < firstClass ? classes.unknownClass : classes.all[object - firstClass];
}
