import { rmSync } from 'node:fs';
import type { AddressSink } from '../../shared/contract/addresses.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';
import { InputError, type Problem } from '../../shared/input/problems.ts';
import { sweepLibrary } from '../store/library.ts';
import { type OpenInput, unpackAndOpen } from './open-input.ts';

/** Walks an input's native stacks without analysing it, and leaves nothing in the library. Gives the warnings. */
export async function readAddresses(request: OpenRequest, sink: AddressSink): Promise<Problem[]> {
  sweepLibrary();
  const copies: string[] = [];
  let input: OpenInput | undefined;
  try {
    input = await unpackAndOpen({ ...request, lite: true }, copies, () => {});
    if (input.snapshot.readAddresses) return input.snapshot.readAddresses(sink);
    throw new InputError('it has no native stacks to unwind. Leave out --lite.');
  } finally {
    input?.close();
    for (const copy of copies) rmSync(copy, { force: true });
  }
}
