import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { libraryFolder } from '../../main/store/library.ts';
import { fileOf, partsOf } from '../main/formats/stillframe/forging.ts';
import { changeValues, type Mutation } from './mutations.ts';

/** Changes values of a `.stillframe` file and writes it anew, so that its checksums hold. */
export const forge: Mutation = (bytes, random) => {
  const file = join(libraryFolder(), 'forged');
  for (;;) {
    writeFileSync(file, bytes);
    const parts = partsOf(file);
    changeValues(parts, random);
    rmSync(file);
    try {
      return readFileSync(fileOf(parts, file));
    } catch {
      // The writer checks rows as the reader does.
    }
  }
};
