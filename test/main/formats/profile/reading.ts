import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { importers } from '../importers.ts';
import { formatOf } from '../../../../main/formats/formats.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';

export const SEEDED = { seed: 1, numRuns: 150 };

const fixturePath = (name: string) => path.join(import.meta.dirname, '../../../fixtures/profiles', name);

export function fixture(name: string): Buffer {
  if (name.endsWith('.gz')) return zlib.gunzipSync(fs.readFileSync(fixturePath(name)));
  if (fs.existsSync(fixturePath(name))) return fs.readFileSync(fixturePath(name));
  return zlib.zstdDecompressSync(fs.readFileSync(fixturePath(`${name}.zst`)));
}

/** The lines of an `.expected` file: a name, and its figures. */
export const expectedRows = (name: string) =>
  fixture(name)
    .toString()
    .trim()
    .split('\n')
    .map((line) => line.split(' '))
    .map(([name, ...figures]) => ({ name, figures: figures.map(Number) }));

export function sumBy<Row>(rows: Row[], keyOf: (row: Row) => string, weightOf = (row): number => row.weight) {
  const sums = new Map<string, number>();
  for (const row of rows) sums.set(keyOf(row), (sums.get(keyOf(row)) ?? 0) + weightOf(row));
  return Object.fromEntries([...sums].filter(([, sum]) => sum > 0));
}

/** Recognises and imports some content, and spells its samples out. Anything but bytes or text is taken as JSON. */
export function read(content: unknown, input: object = {}) {
  const isJson = typeof content !== 'string' && !(content instanceof Uint8Array);
  const file = new BufferSource(Buffer.from((isJson ? JSON.stringify(content) : content) as string));
  const format = formatOf(file);
  const snapshot = importers[format.id].open({ file, ...input } as never);
  const { frames, stacks, samples, warnings } = snapshot.readThreads(() => {});
  snapshot.close();
  const rows = Array.from(samples?.sampleStack ?? [], (stack, sample) => {
    const inner: typeof frames = [];
    for (let at = stack; at >= 0; at = stacks.parent[at]) inner.push(frames[stacks.frame[at]]);
    return {
      frames: inner,
      leaf: inner[0]?.name ?? '',
      stack: inner
        .map(({ name }) => name)
        .reverse()
        .join(';'),
      weight: samples!.sampleWeight[sample],
      time: samples!.sampleTime[sample],
      thread: samples!.threads[samples!.sampleThread[sample]],
      profile: samples!.profiles[samples!.sampleProfile[sample]].name,
      end: samples!.endings[samples!.sampleEnding[sample]].end,
    };
  });
  return {
    format: format.id,
    rows,
    profiles: samples?.profiles ?? [],
    byStack: sumBy(rows, ({ stack }) => stack),
    warnings: warnings.map(({ message }) => message),
  };
}
