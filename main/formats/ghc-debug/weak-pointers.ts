// The runtime's lists of weak pointers are not in a snapshot, so they are found by their header. Garbage does not
// match: a collection copies every WEAK, dead or alive, and overwrites the header that it leaves behind.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { FileWindow } from '../../io/file-window.ts';
import type { ByteSource } from '../../io/input-file.ts';
import type { Closures } from '../../runtimes/ghc/closures.ts';
import { WORD } from '../../runtimes/ghc/layout.ts';
import { WEAK } from '../../runtimes/ghc/scanner.ts';
import type { Region } from '../../target/memory.ts';

const PIECE_BYTES = 0x40000;

/** The addresses that hold `word`. It searches the file, as reading block by block takes several times longer. */
function* addressesOf(word: number, file: ByteSource, blocks: Region[]): Generator<number> {
  const wanted = Buffer.alloc(WORD);
  wanted.writeBigUInt64LE(BigInt(word));
  const window = new FileWindow(file, PIECE_BYTES + WORD - 1);
  const blockFrom = (position: number): Region | undefined =>
    blocks.at(
      firstIndex(
        blocks.length,
        (index) => blocks[index].offset + blocks[index].end - blocks[index].start > position,
      ),
    );
  for (let from = 0, next; (next = blockFrom(from)); from += PIECE_BYTES) {
    from = Math.max(from, next.offset);
    window.move(from, window.bytes.length);
    const piece = window.bytes.subarray(0, window.filled);
    for (let at = piece.indexOf(wanted); at >= 0; at = piece.indexOf(wanted, at + 1)) {
      const block = blockFrom(from + at);
      const within = block ? from + at - block.offset : -1;
      if (block && within >= 0 && within % WORD === 0) yield block.start + within;
    }
  }
}

/** Leaves out those that hold closures of a kind that ghc-debug never met: it did not reach them. */
export function findWeakPointers(
  closures: Closures,
  weakInfo: number,
  file: ByteSource,
  blocks: Region[],
): number[] {
  const fields = [WEAK.cFinalizers, WEAK.key, WEAK.value, WEAK.finalizer];
  return addressesOf(weakInfo, file, blocks)
    .filter((weak) => fields.every((field) => closures.isClosure(closures.field(weak, field))))
    .toArray();
}
