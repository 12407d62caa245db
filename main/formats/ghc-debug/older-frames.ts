// ghc-debug reads only the newest chunk of a stack, so a frame that occurs only in older ones has no info table.
// Such a frame reaches up to the next word that points to code, and its pointers are the words that lead to closures.
import { closureType, isFrame } from '../../runtimes/ghc/closure-types.ts';
import type { Closures } from '../../runtimes/ghc/closures.ts';
import type { InfoTable } from '../../runtimes/ghc/info-tables.ts';
import { WORD } from '../../runtimes/ghc/layout.ts';
import type { Blocks } from '../../runtimes/ghc/process.ts';
import { frameBytes, olderChunk, stackChunk } from '../../runtimes/ghc/stack-chunks.ts';
import type { Tso } from '../../runtimes/ghc/tso.ts';
import { bareFrame } from './tables.ts';

const RET_SMALL = 30;
const MAX_SMALL_FRAME_WORDS = 58;
/** Executables are loaded at a multiple of this, or well above one. */
const CODE_ALIGNMENT = 0x400000;

/** What all the frames with one info pointer have in common. By word: whether it can be, and was, a pointer. */
interface Guess {
  frames: number;
  sizesAgree: boolean;
  possible: boolean[];
  seen: boolean[];
}

/** Adds a table to `tables` for each unknown frame whose shape is plain. Returns how many frames those cover. */
export function inferOlderFrames(
  closures: Closures,
  blocks: Blocks,
  threads: Tso[],
  tables: Map<number, InfoTable>,
): number {
  const { memory } = closures;
  const known = Float64Array.from(tables.keys()).sort();
  const codeStart = known[0] - (known[0] % CODE_ALIGNMENT);
  const codeEnd = known[known.length - 1];
  const isCode = (word: number): boolean =>
    word > codeStart && word <= codeEnd && word % WORD === 0 && !blocks.isHeap(word) && !memory.has(word);
  const guesses = new Map<number, Guess>();

  /** Returns the frame's size, or Infinity if there is no telling. */
  const study = (frame: number, end: number): number => {
    const info = memory.word(frame);
    if (!isCode(info) || tables.has(info)) return Infinity;
    const words: number[] = [];
    for (let at = frame + WORD; !isCode(memory.word(at)); at += WORD) {
      if (at >= end || words.length === MAX_SMALL_FRAME_WORDS) return Infinity;
      words.push(closures.pointerAt(at));
    }
    const guess = guesses.get(info) ?? {
      frames: 0,
      sizesAgree: true,
      possible: words.map(() => true),
      seen: words.map(() => false),
    };
    guesses.set(info, guess);
    guess.frames++;
    guess.sizesAgree &&= words.length === guess.seen.length;
    words.forEach((word, index) => {
      guess.possible[index] &&= word > codeStart;
      guess.seen[index] ||= memory.has(word);
    });
    return (1 + words.length) * WORD;
  };

  const visited = new Set<number>();
  for (const thread of threads.filter(({ finished }) => !finished)) {
    for (let chunk = thread.stack; closures.typeName(chunk) === 'STACK' && !visited.has(chunk);) {
      visited.add(chunk);
      const { savedTop, end } = stackChunk(closures, chunk);
      for (let frame = savedTop; frame < end;) {
        const info = closures.info(frame);
        if (info?.type.name === 'UNDERFLOW_FRAME') chunk = olderChunk(closures, frame);
        frame += info && isFrame(info.type) ? frameBytes(closures, frame, info) : study(frame, end);
      }
    }
  }

  const type = closureType(RET_SMALL);
  let inferred = 0;
  for (const [info, { frames, sizesAgree, possible, seen }] of guesses) {
    if (!type || !sizesAgree) continue;
    tables.set(
      info,
      bareFrame(
        type,
        Uint8Array.from(seen, (was, index) => Number(was && possible[index])),
      ),
    );
    inferred += frames;
  }
  return inferred;
}
