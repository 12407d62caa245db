import type { Module } from '../../../target/module.ts';
import type { Closures } from '../closures.ts';
import type { Info } from '../info-tables.ts';
import { untag, WORD } from '../layout.ts';
import type { Roots } from '../process.ts';
import { WEAK } from '../scanner.ts';
import type { CoreBlocks } from './blocks.ts';
import { findStablePointers } from './stable-pointers.ts';
import { pointersIn } from './variables.ts';

const SPARK_POOL = { size: 0, mask: 8, top: 16, bottom: 24, elements: 32 };
/** The tag on the links of the lists of CAFs that GHCi and `-fkeep-cafs` never let go. */
const KEPT_CAF_TAG = 3;

/** Only sparks that still have work to do, and none if this is no pool. */
function sparksIn(closures: Closures, pool: number): number[] {
  const { memory } = closures;
  const size = memory.word(pool + SPARK_POOL.size);
  if (memory.word(pool + SPARK_POOL.mask) !== size - 1) return [];
  const top = memory.word(pool + SPARK_POOL.top);
  const elements = memory.word(pool + SPARK_POOL.elements);
  const count = Math.min(memory.word(pool + SPARK_POOL.bottom) - top, size);
  if (count <= 0 || !memory.has(elements, size * WORD)) return [];
  return Array.from({ length: count }, (_, index) =>
    closures.pointerAt(elements + ((top + index) % size) * WORD),
  ).filter((spark) => closures.info(spark)?.type.category === 'thunk');
}

function keptCafs(closures: Closures, runtime: Module): number[] {
  const seen = new Set<number>();
  const isCaf = ({ type }: Info): boolean => type.name === 'IND_STATIC';
  return [...pointersIn(closures.memory, runtime.bss)]
    .filter((pointer) => pointer - untag(pointer) === KEPT_CAF_TAG)
    .flatMap((head) => [...closures.list(untag(head), WORD, isCaf, seen)]);
}

const isDeadWeak = ({ constructorName }: Info): boolean => constructorName === 'DEAD_WEAK';

/** A finalised weak pointer stays on its list until the next collection. */
const isWeakOrDead = (info: Info): boolean => info.type.shape === 'weak' || isDeadWeak(info);

export function findRoots(
  closures: Closures,
  blocks: CoreBlocks,
  runtime: Module,
  capabilities: number[],
  weakLists: number[],
): Roots {
  const { memory } = closures;
  const { capability, threaded } = closures.layout;
  const { start, end } = capability.lists;
  const fields = [
    ...pointersIn(
      memory,
      capabilities.map((at) => ({ start: at + start, end: at + end })),
    ),
  ];
  const stablePointers = findStablePointers(closures, blocks, runtime);
  const seen = new Set<number>();
  const weakPointers = [...weakLists, ...fields]
    .flatMap((head) => [...closures.list(closures.follow(head), WEAK.link, isWeakOrDead, seen)])
    .filter((weak) => closures.typeName(weak) === 'WEAK');
  const parallel = threaded ? fields : [];
  const messages = parallel
    .map((head) => closures.follow(head))
    .filter((head) => blocks.isHeap(head) && closures.typeName(head) === 'PRIM');
  return {
    sets: [
      { name: 'Stable pointers', closures: stablePointers?.filter((entry) => entry !== 0) ?? [] },
      { name: 'Sparks', closures: parallel.flatMap((pool) => sparksIn(closures, pool)) },
      { name: 'Messages between capabilities', closures: messages },
      { name: 'CAFs kept for good', closures: keptCafs(closures, runtime) },
    ],
    weakPointers,
    finalizing: [...pointersIn(memory, runtime.bss)]
      .filter((head) => blocks.isAllocated(head))
      .flatMap((head) => [...closures.list(untag(head), WEAK.link, isDeadWeak, seen)]),
    warnings: stablePointers
      ? []
      : [
          {
            message:
              'The table of stable pointers was not found, so whatever only they keep alive is missing from the heap.',
          },
        ],
  };
}
