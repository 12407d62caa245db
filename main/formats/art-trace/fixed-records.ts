// Versions 1 to 3: a thread, a method with its action, and one or two times in microseconds.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';
import { ACTIONS, type Legend, readText, type Records } from './events.ts';

const NEW_METHOD = 1;
const NEW_THREAD = 2;
const SUMMARY = 3;

function readDefinition(input: Cursor, legend: Legend): void {
  const kind = input.u8();
  if (kind === NEW_METHOD) legend.addMethod(readText(input, input.u16()));
  else if (kind === NEW_THREAD) legend.threads.set(input.u16(), readText(input, input.u16()));
  else if (kind === SUMMARY) legend.addSummary(readText(input, input.u32()));
  else throw new InputError('a record is of no known kind.');
}

/** `input` is just past the version, and is left on the first record. */
export function fixedRecords(input: Cursor, start: number, version: number, isStreamed: boolean): Records {
  const headerBytes = input.u16();
  input.skip(8);
  const threadBytes = version === 1 ? 1 : 2;
  const recordBytes = version < 3 ? threadBytes + 8 : input.u16();
  const timeBytes = recordBytes - threadBytes - 4;
  if (timeBytes < 4 || start + headerBytes < input.position) throw new InputError('its header is damaged.');
  input.position = start + headerBytes;
  const times = new Float64Array(timeBytes < 8 ? 1 : 2);
  return {
    clockCount: times.length,
    readOne(input, legend, onEvent) {
      const thread = threadBytes === 1 ? input.u8() : input.u16();
      if (isStreamed && thread === 0) return readDefinition(input, legend);
      const method = input.u32();
      for (let clock = 0; clock < times.length; clock++) times[clock] = input.u32() * 1000;
      input.skip(timeBytes - 4 * times.length);
      onEvent(thread, method - (method % ACTIONS), method % ACTIONS === 0, times);
    },
  };
}
