import { FORMATS } from '../../../main/formats/formats.ts';

/** By id: each format with its code loaded. */
export const importers = Object.fromEntries(
  await Promise.all(FORMATS.map(async (format) => [format.id, { ...format, open: await format.load() }])),
);
