import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import { headLines } from '../../io/lines.ts';
import { COMMENT, splitLine } from './syntax.ts';

/** One Java stack can take tens of kilobytes. */
const HEAD_BYTES = 2 ** 18;
const MAX_LINES = 200;

const TAIL_BYTES = 64;
const PLAIN_START = /^[^\s\p{Cc}]\P{Cc}*$/u;

/**
 * Every line is a stack and a weight, as a program writes them. That outweighs any signature, since a function
 * can have any name.
 */
export function isPlainlyCollapsed(file: ByteSource): boolean {
  const tailBytes = Math.min(TAIL_BYTES, file.size);
  if (!/ [\d.e+-]*\d\r?\n$/.test(readRange(file, file.size - tailBytes, tailBytes).toString())) return false;
  const lines = headLines(file, HEAD_BYTES, MAX_LINES);
  // The last is empty, or may be only the start of a line.
  const last = lines.pop() ?? '';
  if (lines.length === 0) return PLAIN_START.test(last);
  return lines.every((line) => PLAIN_START.test(line) && splitLine(line) !== null);
}

export function isCollapsed(head: Buffer, file: ByteSource): boolean {
  if (head.includes(0)) return false;
  const lines = headLines(file, HEAD_BYTES, MAX_LINES);
  // The last may be only the start of a line.
  if (file.size > HEAD_BYTES && lines.length === 1) return /^[^;]{1,2000}(;[^;]{1,2000}){100}/.test(lines[0]);
  if (file.size > HEAD_BYTES) lines.pop();
  const texts = lines.filter((line) => line.trim() !== '' && !COMMENT.test(line));
  const stacks = texts.flatMap((line) => splitLine(line)?.stack ?? []);
  if (stacks.some((stack) => stack.includes(';'))) return stacks.length * 2 >= texts.length;
  // Any list with figures looks like stacks of one frame, so those have to be flawless.
  const isFlawless =
    stacks.length > 0 &&
    stacks.length === texts.length &&
    stacks.every((stack) => /^\p{L}|^0x|^[_$[(<]/u.test(stack));
  // So does the first line of many a file that is cut short. No other format is tried after this one.
  if (isFlawless && stacks.length === 1 && file.size <= HEAD_BYTES && splitLine(lines.at(-1) ?? ''))
    throw new InputError(
      'it is one unfinished line, so it seems to be cut short. If that is a collapsed stack, end the line.',
    );
  return isFlawless;
}
