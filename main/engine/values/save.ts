import { closeSync, openSync, writeFileSync } from 'node:fs';
import type { SavedValue } from '../../../shared/contract.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { Reading } from '../../analysis/values/reading.ts';
import { isSameFile } from '../../io/side-files.ts';
import { writeAtomically } from '../exports/atomic-file.ts';
import { readingOf, requireWholeValues } from '../queries/heap/values.ts';
import type { OwnTrace } from '../sharing/redacted-trace.ts';

export function requireReading(own: OwnTrace, object: number): Reading {
  const values = requireWholeValues(own.data, () => own.contents());
  const reading = readingOf(own.data, values, object);
  if (reading) return reading;
  throw new InputError('that object is no string, buffer or big integer. Choose the field that holds one.');
}

export function saveValue(own: OwnTrace, object: number, output: string): SavedValue {
  const reading = requireReading(own, object);
  if (isSameFile(own.queries.info().file, output))
    throw new InputError('the value would replace the dump itself. Choose another name.');
  let bytes = 0;
  writeAtomically(output, (path) => {
    const descriptor = openSync(path, 'wx');
    try {
      for (const block of reading.saved()) {
        writeFileSync(descriptor, block);
        bytes += block.length;
      }
    } finally {
      closeSync(descriptor);
    }
  });
  return { bytes, notes: reading.notes };
}
