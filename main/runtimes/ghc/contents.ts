import type { Contents } from '../../models/contents.ts';
import type { GhcProcess } from './process.ts';
import { bufferDigest, roleOf, stringDigest } from './values/digests.ts';
import { readFields } from './values/fields.ts';
import { characterIn } from './values/lists.ts';
import { Previewer } from './values/preview.ts';
import { ValueReader } from './values/reader.ts';
import { packedBytes } from './values/strings.ts';

export function ghcContents(process: GhcProcess): Contents {
  const reader = new ValueReader(process);
  const previewer = new Previewer(reader);
  return {
    preview: (address) => (process.blocks.isPinnedBlock(address) ? null : previewer.preview(address)),
    fields: (address) => (process.blocks.isPinnedBlock(address) ? null : readFields(reader, address)),
    roleOf,
    extent: (slice) => packedBytes(reader, slice),
    bufferDigest: (buffer, maxBytes) => bufferDigest(reader, buffer, maxBytes),
    holdsCharacter: (cell) => characterIn(reader, cell) !== null,
    stringDigest: (cell, maxLength) => stringDigest(reader, cell, maxLength),
  };
}
