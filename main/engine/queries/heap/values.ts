import type { ValueQueries } from '../../../../shared/contract.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { Reading } from '../../../analysis/values/reading.ts';
import type { Contents } from '../../../models/contents.ts';
import type { WholeValues } from '../../../models/whole-values.ts';
import type { TraceData } from '../../trace-data.ts';

/** Or else a sentence that says why there are none. */
export function wholeValuesOf(data: TraceData, contents: () => Contents | null): WholeValues | string {
  const source = 'are read from the original dump';
  try {
    const values = contents()?.wholeValues;
    if (values) return values;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `whole values ${source}: ${error.message}`;
  }
  return data.rows('origin')[0].format === 'stillframe'
    ? `whole values ${source}, and a .stillframe file does not have them. Open the dump itself.`
    : 'Stillframe cannot read the values of this kind of dump.';
}

export function requireWholeValues(data: TraceData, contents: () => Contents | null): WholeValues {
  const values = wholeValuesOf(data, contents);
  if (typeof values === 'string') throw new InputError(values);
  return values;
}

/** Null for what is no text, buffer or big integer. */
export function readingOf(data: TraceData, values: WholeValues, object: number): Reading | null {
  const address = data.cell('address', object);
  const value = address === 0 ? null : values.open(address, object);
  return value && new Reading(values, value);
}

export function valueQueries(data: TraceData, contents: () => Contents | null): ValueQueries {
  return {
    valuePart({ object, offset, limit }) {
      const values = wholeValuesOf(data, contents);
      const reading = typeof values === 'string' ? null : readingOf(data, values, object);
      return reading && { ...reading.part(offset, limit), notes: reading.notes };
    },
  };
}
