import { join } from 'node:path';
import { namesOf, PORTABLE_COLUMNS } from '../../../../main/store/portable/columns.ts';
import { PortableReader } from '../../../../main/store/portable/reader.ts';
import { rowSchemas } from '../../../../main/store/portable/tables.ts';
import { PortableWriter } from '../../../../main/store/portable/writer.ts';
import { scratch } from '../../../fixtures/unpacked.ts';

/** Every table and column of a shared file that is not empty, by name. */
export function partsOf(file: string) {
  const reader = new PortableReader(file);
  const parts = [
    ...Object.keys(rowSchemas()).map((name) => [name, reader.table(name as never)]),
    ...namesOf(PORTABLE_COLUMNS).map((name) => [name, reader.column(name)]),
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
