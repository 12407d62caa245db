// LLVM counts a variable's place from the stack pointer as it is in most of the function. Around a call with many
// arguments it has pushed some, and every such variable would be read from the wrong place.
import { readRanges } from '../../../../debuginfo/dwarf/ranges.ts';
import type { Code } from '../../../../unwind/cursor.ts';
import type { NativeFunction } from './functions.ts';

const SAMPLES = 64;
const RETURN_ADDRESS_BYTES = 8;

/** `address` is as stated in the file, and `sp` is the stack pointer's DWARF number. */
export function pushedBytes(
  { tables }: Code,
  { entry }: NativeFunction,
  address: number,
  sp: number,
): number {
  const frameBytesAt = (at: number): number => {
    const rule = tables?.ruleAt(at);
    return rule?.cfaRegister === sp && !rule.cfaExpression ? rule.cfaOffset : 0;
  };
  const [current, sampled] = [frameBytesAt(address), [] as number[]];
  readRanges(entry.unit, entry.attributes, (start, end) => {
    if (address < start || address >= end) return;
    for (let at = 0; at < SAMPLES; at++)
      sampled.push(frameBytesAt(Math.floor(start + ((end - start) * at) / SAMPLES)));
  });
  const usual = sampled.toSorted((a, b) => a - b)[SAMPLES / 2];
  // A function can also run mostly without a frame, and make one only for a rare call.
  const isUsual =
    usual > RETURN_ADDRESS_BYTES && sampled.filter((bytes) => bytes === usual).length * 2 > SAMPLES;
  return isUsual ? Math.max(0, current - usual) : 0;
}
