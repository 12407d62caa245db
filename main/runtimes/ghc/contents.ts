import type { Contents, Fields, ProgramSource } from '../../models/contents.ts';
import type { StoredHeap } from '../../models/heap.ts';
import { ghcCollection } from './collections/collections.ts';
import { Links } from './collections/links.ts';
import type { GhcProcess } from './process.ts';
import { Records } from './records/records.ts';
import { bufferDigest, roleOf, stringDigest } from './values/digests.ts';
import { readFields } from './values/fields.ts';
import { characterIn } from './values/lists.ts';
import { asLocal } from './values/locals.ts';
import { inDeclaredOrder, pointerName } from './values/named-fields.ts';
import { Previewer } from './values/preview.ts';
import { ValueReader } from './values/reader.ts';
import { packedBytes } from './values/strings.ts';
import { ghcWholeValues } from './values/whole-values.ts';

export function ghcContents(process: GhcProcess, stored: StoredHeap, source?: () => ProgramSource): Contents {
  const reader = new ValueReader(process);
  const records = source && new Records(reader, source);
  const previewer = new Previewer(reader, records);
  function fields(address: number): Fields {
    const [all, record] = [readFields(reader, address), records?.fieldsOf(address)];
    return record ? { ...all, named: inDeclaredOrder(previewer, address, record, all.named) } : all;
  }
  const links = new Links(reader, stored, (address) => previewer.preview(address));
  return {
    preview: (address) => (process.blocks.isPinnedBlock(address) ? null : previewer.preview(address)),
    fields: (address) => (process.blocks.isPinnedBlock(address) ? null : fields(address)),
    fieldName: (address, label) => pointerName(records?.fieldsOf(address) ?? [], label),
    collection: (address, object) =>
      process.blocks.isPinnedBlock(address) ? null : ghcCollection(links, object),
    wholeValues: ghcWholeValues(reader),
    asLocal: (address, object) =>
      asLocal(reader, address, stored.siteOf(object), () => previewer.preview(address) ?? ''),
    roleOf,
    extent: (slice) => packedBytes(reader, slice),
    bufferDigest: (buffer, maxBytes) => bufferDigest(reader, buffer, maxBytes),
    holdsCharacter: (cell) => characterIn(reader, cell) !== null,
    stringDigest: (cell, maxLength) => stringDigest(reader, cell, maxLength),
  };
}
