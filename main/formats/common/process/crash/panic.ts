// A Rust panic that aborted. Its place and message have no fixed home, so they are looked for in the few small
// frames that pass them on, and taken only where there is one candidate.
import { isUtf8 } from 'node:buffer';
import { type SourceLocation, wholeLine } from '../../../../../shared/source/location.ts';
import { rangeAt } from '../../../../target/module.ts';
import type { Target } from '../../../../target/target.ts';
import { type Diagnosis, MAX_MESSAGE_BYTES, messageAt, type Scene, wordsIn } from './scene.ts';

const RUNS_HOOK = /^std::panicking::(?:rust_)?panic_with_hook$/;
/** The first frame to hold both the place and the message. */
const STARTS_PANIC = /^(?:core::panicking::panic_(?:nounwind_)?fmt|std::panicking::begin_panic)(?:<.*>)?$/;
const MAX_PATH_BYTES = 1024;
const MAX_CAPACITY = 2 ** 32;

/** A `Location` is a constant: the file's address and length, the line and the column. */
function placeAt({ memory, images }: Target, address: number): SourceLocation | null {
  if (address % 8 !== 0 || !rangeAt(images, address)) return null;
  const [name, length, line] = [memory.word(address), memory.word(address + 8), memory.u32(address + 16)];
  if (!rangeAt(images, name) || length > MAX_PATH_BYTES || line === 0 || line >= 2 ** 31) return null;
  const file = messageAt(memory, name, length);
  return file !== null && /^\P{Cc}+\.rs$/u.test(file) ? wholeLine(file, line) : null;
}

/** A text in the payload counts only if the frames that `passed` it on lead to the same one. */
function messagesIn({ memory }: Target, payload: number[], passed: number[], place: number): string[] {
  const beforePlace = [...passed.keys()].filter((at) => passed[at + 1] === place);
  const formats = beforePlace.map((at) => passed[at]).filter((address) => memory.has(address, 16));
  const leadsToFormat = (address = 0): boolean =>
    formats.includes(address) || formats.includes(memory.word(address));
  const texts = payload.flatMap((address, at) => {
    const length = payload[at + 1];
    // A `String` that the hook filled, then a reference to the arguments that it was formatted from.
    const isFormatted =
      leadsToFormat(payload[at + 2]) && length <= payload[at - 1] && payload[at - 1] < MAX_CAPACITY;
    const isConstant =
      formats.some(
        (format) => memory.word(format) === address && memory.word(format + 8) === length * 2 + 1,
      ) || beforePlace.some((before) => passed[before - 1] === address && passed[before] === length);
    if (!(isFormatted || isConstant) || length === 0) return [];
    const isText = length > MAX_MESSAGE_BYTES || isUtf8(memory.bytes(address, length));
    return (isText ? messageAt(memory, address, length) : null) ?? [];
  });
  return [...new Set(texts)];
}

export function diagnosePanic({ target, frames }: Scene): Diagnosis | null {
  const hook = frames.findIndex(({ name }) => RUNS_HOOK.test(name));
  if (hook < 0) return null;
  const first = frames.findIndex(({ name }, at) => at > hook && STARTS_PANIC.test(name));
  const unknown: Diagnosis = {
    cause: 'panic',
    meaning: 'a Rust panic ended it',
    whyNoMessage: 'Its message could not be told for certain from the dump.',
    reporting: Math.max(hook, first) + 1,
  };
  const maker = frames.slice(hook, Math.max(first, 0)).find(({ stack }) => stack !== frames[hook].stack);
  if (!maker) return unknown;
  const passed = wordsIn(target.memory, { start: maker.stack.end, end: frames[first].stack.end });
  const places = [...new Set(passed)].filter((address) => placeAt(target, address));
  if (places.length !== 1) return unknown;
  const messages = messagesIn(target, wordsIn(target.memory, maker.stack), passed, places[0]);
  return {
    ...unknown,
    panicPlace: placeAt(target, places[0]),
    ...(messages.length === 1 && { message: messages[0], whyNoMessage: null }),
  };
}
