// Versions 4 and 5: blocks of one thread's events, each number the difference from the one before.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';
import { ACTIONS, INNERMOST, type OnEvent, readText, type Records } from './events.ts';

const HEADER = { frequency: 22, bytes: 32 };
const THREAD = 0;
const METHOD = 1;
const BLOCK = 2;
const SUMMARY = 3;

/** Version 5 also has CPU times, which are skipped: their unit is not established. */
export function packedRecords(header: Cursor, start: number, version: number): Records {
  header.position = start + HEADER.frequency;
  const nanosecondsPerTick = 1e9 / (header.u64() || 1e9);
  header.position = start + HEADER.bytes;
  const times = new Float64Array(1);

  function readBlock(input: Cursor, onEvent: OnEvent): void {
    const thread = input.u32();
    const count = input.unsigned(3);
    const end = input.u32() + input.position;
    for (let event = 0, stamp = 0, action = 0, method = 0; event < count; event++) {
      // A stamp can pass 2^53, so the action in its low bits is summed by itself.
      action = (action + input.u8()) % ACTIONS;
      input.skip(-1);
      stamp += input.sleb();
      if (version === 5) input.sleb();
      if (action === 0) method += input.sleb();
      times[0] = Math.round(((stamp - action) / ACTIONS) * nanosecondsPerTick);
      onEvent(thread, action === 0 ? method : INNERMOST, action === 0, times);
    }
    // Trial releases packed other numbers under the same versions. Not a reason to keep what was read.
    if (input.position !== end) throw new OtherEncoding(version);
  }

  return {
    clockCount: 1,
    readOne(input, legend, onEvent) {
      const kind = input.u8();
      if (kind === BLOCK) readBlock(input, onEvent);
      else if (kind === THREAD) legend.threads.set(input.u32(), readText(input, input.u16()).trimEnd());
      else if (kind === METHOD) legend.methods.set(input.u64(), readText(input, input.u16()));
      else if (kind !== SUMMARY) throw new InputError('a record is of no known kind.');
      else
        legend.addSummary(readText(input, input.source.size - input.position).replace(/^[^]*?\*version/, ''));
    },
  };
}

export class OtherEncoding extends InputError {
  constructor(version: number) {
    super(`it is a method trace of version ${version} that is damaged, or packed in a way that is not read.`);
  }
}
