import { join } from 'node:path';
import { PORTABLE_COLUMNS, PORTABLE_TABLES } from '../../../../main/store/portable/contents.ts';
import { PortableReader } from '../../../../main/store/portable/reader.ts';
import { PortableWriter } from '../../../../main/store/portable/writer.ts';
import { scratch } from '../../../fixtures/unpacked.ts';

/** Every table and column of a shared file that is not empty, by name. */
export function partsOf(file: string) {
  const reader = new PortableReader(file);
  const parts = [
    ...Object.keys(PORTABLE_TABLES).map((name) => [name, reader.table(name as never)]),
    ...Object.keys(PORTABLE_COLUMNS).map((name) => [name, reader.column(name as never)]),
  ];
  reader.close();
  return Object.fromEntries(parts.filter(([, { length }]) => length > 0));
}

/** Throws if a row is one that the reader would refuse too. */
export function fileOf(parts, file = join(scratch().folder, 'forged.stillframe')) {
  const writer = new PortableWriter(file);
  try {
    for (const name of Object.keys(parts))
      if (name in PORTABLE_COLUMNS) writer.column(name as never, [parts[name]]);
      else writer.table(name as never, parts[name]);
    writer.finish();
  } finally {
    writer.close();
  }
  return file;
}
