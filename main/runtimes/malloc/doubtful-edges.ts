// Which blocks are plain bytes, so that a word in them is seldom a pointer.
import { STARTS_AS_TEXT } from './block-graph.ts';
import { type BlockTypes, UNTYPED } from './block-types.ts';
import type { RootSet, TracedMemory } from './holders.ts';
import { NO_SHAPE } from './typing/shapes.ts';
import type { Typing } from './typing/type-blocks.ts';

const STANDARD_STREAM = /^_IO_2_1_std(?:in|out|err)_$/;

/** By block: 1 for a string's storage, an untyped block that starts with text, and a standard stream's buffer. */
export function findBuffers(
  { graph }: TracedMemory,
  types: BlockTypes,
  typing: Typing | null,
  globals: RootSet[],
): Uint8Array {
  const isBuffer = new Uint8Array(graph.type.length);
  for (let block = 0; block < isBuffer.length; block++) {
    const type = graph.type[block];
    if (type !== UNTYPED) isBuffer[block] = types.isBytes(type) ? 1 : 0;
    else if (!typing || typing.shapeOf[block] === NO_SHAPE) isBuffer[block] = graph.traits[block] & STARTS_AS_TEXT;
  }
  for (const { site, pointers } of globals.flatMap(({ roots }) => roots))
    // Its first pointer is into its buffer. Later ones can lead to other streams.
    if (STANDARD_STREAM.test(site.name) && pointers.slot.values[0] === 1)
      isBuffer[pointers.block.values[0]] = 1;
  return isBuffer;
}
