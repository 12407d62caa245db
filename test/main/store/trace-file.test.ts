import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHUNK_LENGTH, ChunkedColumn, decodeChunk, encodeChunk } from '../../../main/store/chunks.ts';
import { evictOldest } from '../../../main/store/library-contents.ts';
import { holdInput, libraryPath, sweepLibrary } from '../../../main/store/library.ts';
import { DamagedTraceError, TraceFile } from '../../../main/store/trace-file.ts';
import { plainName } from '../../../shared/text/names.ts';
import { wholeLine } from '../../../shared/source/location.ts';

let files = 0;
const newTrace = () => new TraceFile(libraryPath('test', `${files++}.sqlite`), 'create');

test('a chunk decodes to what was encoded, whichever codec it gets', async () => {
  const edges = fc.constantFrom(
    0,
    255,
    256,
    32767,
    32768,
    -32768,
    -32769,
    65535,
    65536,
    2 ** 31 - 1,
    -(2 ** 31),
  );
  const walk = (start, step) =>
    fc
      .tuple(start, fc.array(step, { maxLength: 40 }))
      .map(([first, steps]) => steps.map((by) => (first += by)));
  const column = fc.oneof(
    fc.array(fc.oneof(fc.nat(300), edges, fc.integer())).map((values) => Int32Array.from(values)),
    walk(fc.integer(), fc.oneof(fc.integer({ min: -9, max: 9 }), edges)).map((values) =>
      Int32Array.from(values),
    ),
    walk(fc.constant(2 ** 47), fc.oneof(fc.nat(99), edges, fc.constant(2 ** 32))).map((values) =>
      Float64Array.from(values),
    ),
    fc.array(fc.double({ min: 0, noNaN: true })).map((values) => Float64Array.from(values)),
  );
  const codecs = new Set();
  await fc.assert(
    fc.property(column, (values) => {
      const { codec, data } = encodeChunk(values);
      const decoded = values.map(() => 0);
      decodeChunk({ codec, data: data.slice() }, decoded);
      expect(decoded).toEqual(values);
      codecs.add(codec);
    }),
    { seed: 7, numRuns: 3000 },
  );
  expect(codecs).toEqual(new Set(['u8', 'u16', 'steps', 'raw']));
});

test('columns of several chunks read back whole and value by value', () => {
  const trace = newTrace();
  const address = Float64Array.from(
    { length: 2 * CHUNK_LENGTH + 5 },
    (_, index) => 0x4200000000 + index * 24,
  );
  trace.commit('census', { columns: { address, site: new Int32Array(0) } });
  expect(trace.column('address')).toEqual(address);
  expect(trace.column('site')).toHaveLength(0);
  const cells = new ChunkedColumn(trace.columnReader('address'), 1);
  for (const index of [address.length - 1, 0, CHUNK_LENGTH]) expect(cells.at(index)).toBe(address[index]);
});

test('text is stored as text', () => {
  const trace = newTrace();
  const retainers = [`'); DROP TABLE stages; --`, 'é\0λ'].map((name) => plainName(name));
  trace.commit('census', { rows: { retainers } });
  expect(trace.rows('retainers')).toEqual(retainers);
});

test('rows read back as they were, whichever fields repeat', async () => {
  const long = 'x'.repeat(100_000);
  const text = fc.constantFrom('a', 'b', '\ud800', long);
  const location = fc.constantFrom(null, ...[1, 2].map((line) => wholeLine('Main.hs', line)));
  const row = fc.record({ name: text, fullName: text, module: fc.option(text), location });
  const fields = fc.subarray(['name', 'fullName', 'module', 'location']);
  const table = fc
    .tuple(fc.array(row, { minLength: 1, maxLength: 8 }), fields, fc.boolean())
    .map(([rows, common, hasCopy]) =>
      rows.map((own) => {
        const made = { ...plainName(''), ...own };
        for (const field of common) made[field] = rows[0][field];
        return hasCopy ? { ...made, fullName: made.name } : made;
      }),
    );
  await fc.assert(
    fc.property(table, table, (first, second) => {
      const trace = newTrace();
      trace.commit('threads', { rows: { retainers: first } });
      trace.commit('census', { rows: { retainers: second } });
      expect(trace.rows('retainers')).toMatchObject([...first, ...second]);
      trace.close();
    }),
    { seed: 11, numRuns: 100 },
  );
});

test('a stage is stored whole or not at all, and only once', () => {
  const trace = newTrace();
  trace.commit('threads', { rows: { retainers: [plainName('first')] } });
  trace.commit('threads', { rows: { retainers: [plainName('again')] } });
  // JSON has no BigInt, so the second table fails after the first is written.
  const broken = { rows: { retainers: [plainName('half')], siteTallies: [{ count: 1n, bytes: 1 }] } };
  expect(() => trace.commit('census', broken)).toThrow();
  expect(trace.stages()).toEqual(['threads']);
  expect(trace.rows('retainers')).toEqual([plainName('first')]);
});

test('a changed byte in a column is noticed, and the file removed', () => {
  const trace = newTrace();
  trace.commit('census', { columns: { site: new Int32Array(1000).fill(0xab) } });
  trace.close();
  const bytes = fs.readFileSync(trace.path);
  bytes[bytes.indexOf(Buffer.alloc(100, 0xab))]++;
  fs.writeFileSync(trace.path, bytes);
  expect(() => new TraceFile(trace.path, 'existing').column('site')).toThrow(DamagedTraceError);
  expect(fs.existsSync(trace.path)).toBe(false);
});

test.each([[['telltale']], [['telltale', 'other']]])('so is a changed letter in the table %j', (names) => {
  const trace = newTrace();
  trace.commit('census', { rows: { retainers: names.map((name) => plainName(name)) } });
  trace.close();
  const bytes = fs.readFileSync(trace.path);
  bytes[bytes.indexOf('telltale')]++;
  fs.writeFileSync(trace.path, bytes);
  expect(() => new TraceFile(trace.path, 'existing').rows('retainers')).toThrow(DamagedTraceError);
});

test('the library drops the inputs used longest ago, with all their files, and dead partial files', () => {
  const folder = path.dirname(libraryPath('any', 'name'));
  fs.rmSync(folder, { recursive: true });
  ['kept.sqlite', 'old.sqlite', 'old.unpacked', 'new.sqlite'].forEach((name, age) => {
    const file = libraryPath(...name.split('.'));
    fs.writeFileSync(file, Buffer.alloc(100_000, 1));
    fs.utimesSync(file, age, age);
  });
  const partial = (pid) => `busy.unpacked.${pid}.partial`;
  for (const pid of [process.pid, 2 ** 30]) fs.writeFileSync(path.join(folder, partial(pid)), '');
  sweepLibrary();
  holdInput('kept');
  evictOldest(250_000);
  expect(fs.readdirSync(folder).sort()).toEqual([partial(process.pid), 'kept.sqlite', 'new.sqlite']);
});
