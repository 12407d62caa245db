import { resolve } from 'node:path';
import { InputError } from '../../../shared/input/problems.ts';
import { unpackAndOpen } from '../open-input.ts';

/** As a runtime says it: in a fact, or in its refusal of a heap that is being compacted. */
const IN_COLLECTION = /\bduring a (?:\w+ )?garbage collection\b/;

/** Reads only the runtime's own records, and stores nothing. Any other fault is left to the analysis to report. */
export async function isInCollection(core: string): Promise<boolean> {
  try {
    const input = await unpackAndOpen({ file: resolve(core), lite: true }, [], () => {});
    try {
      return input.snapshot.describe().facts.some((fact) => IN_COLLECTION.test(fact));
    } finally {
      input.close();
    }
  } catch (error) {
    return error instanceof InputError && IN_COLLECTION.test(error.message);
  }
}
