// Nothing in a dump says how its JVM laid objects out. But ids are addresses, and most objects are directly
// followed by another. So the right layout is that in which most objects end where another starts.
import type { JavaClass } from './classes.ts';
import { classWithId, type Dump } from './dump.ts';
import { type ObjectLayout, Sizes } from './sizes.ts';
import { INSTANCE, ObjectRecord, REFERENCE } from './sub-records.ts';
import { NO_OBJECT } from './id-index.ts';
import { SMALL_WINDOW_BYTES } from './values.ts';

const MAX_RUNS = 256;
const RUN_OBJECTS = 8;
/** Any JVM has more. With fewer, the ids may only look evenly spaced. */
const MIN_CLASSES = 16;
const [MIN_ALIGNMENT, MAX_ALIGNMENT] = [8, 256];

/** An object's header and an array's: full, full from Java 22, with a compressed class pointer, and compact. */
const HEADERS = [
  [16, 24],
  [16, 20],
  [12, 16],
  [8, 12],
];

interface Sampled {
  id: number;
  /** Null for an array. */
  own: JavaClass | null;
  type: number;
  length: number;
}

/** Runs that start at the values of static fields, which are varied however uniform the heap's bulk is. */
function sample(dump: Dump): Sampled[] {
  const { classes, index, ids, positions, firstClass } = dump;
  const window = dump.window.sibling(SMALL_WINDOW_BYTES);
  const objects = new Set<number>();
  for (const { dump: declared } of classes.all) {
    if (objects.size >= MAX_RUNS * RUN_OBJECTS) break;
    for (const { offset } of declared.statics.filter(({ type }) => type === REFERENCE).slice(0, 2)) {
      const first = index.find(window.idAt(offset));
      if (first === NO_OBJECT) continue;
      for (let object = first; object < Math.min(first + RUN_OBJECTS, firstClass); object++)
        objects.add(object);
    }
  }
  // A dump that was cut short may have lost those values.
  for (let object = 1; object < firstClass && objects.size < MAX_RUNS * RUN_OBJECTS; object++)
    objects.add(object);
  const record = new ObjectRecord();
  return Array.from(objects, (object) => {
    record.read(window, positions[object]);
    const own = record.tag === INSTANCE ? classWithId(dump, window.id(record.classIdIndex)) : null;
    return { id: ids[object], own, type: record.type, length: record.length };
  });
}

function countFits({ index }: Dump, byClass: Map<JavaClass | null, Sampled[]>, sizes: Sizes): number {
  let fits = 0;
  for (const [own, objects] of byClass) {
    const instanceBytes = own && sizes.ofInstance(own);
    for (const { id, type, length } of objects)
      if (index.find(id + (instanceBytes ?? sizes.ofArray(type, length))) !== NO_OBJECT) fits++;
  }
  return fits;
}

export function inferSizes(dump: Dump): Sizes {
  const { classes, window } = dump;
  const { idSize } = window;
  const plain: ObjectLayout = {
    referenceBytes: idSize,
    headerBytes: 2 * idSize,
    arrayHeaderBytes: 3 * idSize,
    alignment: MIN_ALIGNMENT,
    // That field came with the same release.
    fillsGaps: classes.classClass.dump.fields.some(({ nameId }) => classes.nameOf(nameId) === 'classData'),
  };
  const objects = idSize === 8 ? sample(dump) : [];
  const byClass = Map.groupBy(objects, ({ own }) => own);
  if (byClass.size < MIN_CLASSES) return new Sizes(plain);
  const lowBits = objects.reduce((bits, { id }) => bits | id, MAX_ALIGNMENT);
  const alignment = Math.max(MIN_ALIGNMENT, lowBits & -lowBits);
  const candidates = [8, 4].flatMap((referenceBytes) =>
    HEADERS.map(([headerBytes, arrayHeaderBytes]) => {
      const sizes = new Sizes({ ...plain, referenceBytes, headerBytes, arrayHeaderBytes, alignment });
      return { sizes, fits: countFits(dump, byClass, sizes) };
    }),
  );
  const { layout } = candidates.reduce((best, next) => (next.fits > best.fits ? next : best)).sizes;
  // Eclipse MAT knows the default layout, but fills no gaps. There the figures of the two are kept equal.
  const isDefault = layout.referenceBytes === 4 && layout.headerBytes === 12 && alignment === MIN_ALIGNMENT;
  return new Sizes({ ...layout, fillsGaps: layout.fillsGaps && !isDefault });
}
