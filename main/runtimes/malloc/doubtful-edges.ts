// Which words are seldom pointers: those in plain bytes, and those that a container does not use.
import { STARTS_AS_TEXT } from './block-graph.ts';
import { type BlockTypes, UNTYPED } from './block-types.ts';
import type { RootSet, TracedMemory } from './holders.ts';
import { DOUBT } from './marker.ts';
import { NO_SHAPE } from './typing/shapes.ts';
import type { Typing } from './typing/type-blocks.ts';

const STANDARD_STREAM = /^_IO_2_1_std(?:in|out|err)_$/;

/** A `DOUBT` by edge. To what typing found, it adds a string's storage, an untyped block that starts with text, and a standard stream's buffer. */
export function findDoubtfulEdges(
  { graph }: TracedMemory,
  types: BlockTypes,
  typing: Typing | null,
  globals: RootSet[],
): Uint8Array {
  const { firstEdge, type, traits } = graph;
  const doubts = typing?.doubt ?? new Uint8Array(graph.edgeTarget.length);
  const doubt = (block: number): void => {
    for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) doubts[edge] ||= DOUBT.weak;
  };
  for (let block = 0; block < type.length; block++) {
    if (firstEdge[block] === firstEdge[block + 1]) continue;
    const isBuffer =
      type[block] === UNTYPED
        ? (traits[block] & STARTS_AS_TEXT) !== 0 && (!typing || typing.shapeOf[block] === NO_SHAPE)
        : types.isBytes(type[block]);
    if (isBuffer) doubt(block);
  }
  for (const { site, pointers } of globals.flatMap(({ roots }) => roots))
    // Its first pointer is into its buffer. Later ones can lead to other streams.
    if (STANDARD_STREAM.test(site.name) && pointers.slot.values[0] === 1) doubt(pointers.block.values[0]);
  return doubts;
}
