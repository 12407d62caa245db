import * as fc from 'fast-check';
import type { Open } from '../../../../main/formats/format.ts';
import { InputFile } from '../../../../main/io/input-file.ts';

/** Changes bytes of a dump at `place`, many times over. Gives `read` and the names of the errors met. */
export async function readsOrRefuses(
  format: { open: Open },
  sound: Buffer,
  place: fc.Arbitrary<number>,
  request,
  write,
  numRuns = 300,
) {
  const damage = fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 12 });
  const outcomes = new Set();
  for (const changes of await fc.sample(damage, { seed: 1, numRuns })) {
    const bytes = Buffer.from(sound);
    for (const [at, value] of changes) bytes[at] = value;
    const file = new InputFile(write('damaged', bytes));
    let snapshot;
    try {
      snapshot = format.open({ request, file, exe: request.exe });
      await snapshot.readThreads(() => {});
      outcomes.add('read');
    } catch (error) {
      const { name, stack } = error as Error;
      outcomes.add(name === 'InputError' ? name : stack);
    } finally {
      snapshot?.close();
      file.close();
    }
  }
  return outcomes;
}
