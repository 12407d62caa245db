// The heap of each release of Go, against its collector's figures and the counts that a program knows.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { buildGo } from '../fixtures/go/threads.ts';
import { json, text } from '../main/cli/run.ts';
import { dumped, installed } from './conda.ts';

const SOURCE = join(import.meta.dirname, '../fixtures/go/heap');
const BUILDS: [version: string, what: string, flags: string[], env?: object][] = [
  ['1.22', 'plain', []],
  ['1.23', 'PIE', ['-buildmode=pie']],
  ['1.24', 'unoptimised', ['-gcflags=-N -l']],
  ['1.24', 'stripped', ['-ldflags=-s -w']],
  ['1.25', 'Green Tea', [], { GOEXPERIMENT: 'greenteagc' }],
  ['1.26', 'cgo', [], { CGO_ENABLED: '1', CC: 'gcc' }],
];
const lineAt = (name: string) =>
  readFileSync(join(SOURCE, 'main.go'), 'utf8')
    .split('\n')
    .findIndex((line) => line.endsWith(`// at:${name}`)) + 1;
const sum = (rows: any[], field = 'bytes') => rows.reduce((total, row) => total + row[field], 0);
const names = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, at) => `{name: "name ${from + at}"}`);

describe.each(BUILDS)('Go %s, %s', { timeout: 120_000 }, (version, what, flags, env) => {
  const folder = mkdtempSync(join(tmpdir(), 'stillframe-go-'));
  const isTyped = what !== 'stripped';
  let [file, truth] = ['', null as any];
  beforeAll(async () => {
    const exe = buildGo(
      SOURCE,
      installed(`go${version}`, `go-nocgo=${version}`),
      join(folder, 'heap'),
      flags,
      env,
    );
    ({ file, truth } = await dumped(folder, exe));
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  const largest = (type: string) => json('objects', file, '--type', type, '--limit', '1').objects[0].id;
  const entries = (type: string) => json('entries', file, largest(type), '--limit', '0').entries;
  const values = (type: string) => entries(type).map(({ value }: any) => value);

  test('has the collector’s live bytes, and the garbage apart', () => {
    const { bytes, objects, rows, warnings } = json('heap', file, '--limit', '0');
    // The program still prints its answer, and may start a thread.
    expect(Math.abs(bytes - truth.bytes)).toBeLessThan(20_000);
    expect(Math.abs(objects - truth.objects)).toBeLessThan(100);
    expect(warnings).toEqual(isTyped ? [] : [expect.stringContaining('types of Go’s objects are missing')]);
    const parts = json('memory', file).rows;
    const partOf = (kind: string) => sum(parts.filter((row: any) => row.kind === kind));
    expect(partOf('live')).toBe(bytes);
    expect(partOf('garbage') / 160_000).toBeCloseTo(1, 0);
    expect(sum(parts)).toBeLessThan(40e6);
    expect(partOf('malloc-used') - (truth.mallocBytes ?? 0)).toBeLessThan(50_000);
    const released = parts.find(({ name }: any) => name.endsWith('Go has released'));
    if (!isTyped) return expect(released).toBeUndefined();
    // The garbage is made after the count, in pages that were released.
    expect(Math.abs(truth.released - released.bytes)).toBeLessThan(1e6);
    const counts = { ...truth.counts, 'main.Garbage': 0, 'main.Forgotten': 0 };
    // Only generic code knows a cleanup's argument.
    delete counts['main.Resource'];
    // 1.22 does not say what a closure has captured.
    if (version === '1.22') for (const name of ['main.Captured', 'main.Deferred']) delete counts[name];
    const countOf = (name: string) =>
      sum(
        rows.filter((row: any) => row.name === name),
        'count',
      );
    expect(Object.fromEntries(Object.keys(counts).map((name) => [name, countOf(name)]))).toEqual(counts);
  });

  test.runIf(isTyped)('names holders as the source does, with their lines', () => {
    const summary = text('summary', file, '--source', SOURCE).replace(/\s+/g, ' ');
    expect(summary).toMatch(
      /`main\.Broker\.unacked` holds .* in a `map\[int\]\*main\.Delivery`, with 1,700 `main/,
    );
    expect(summary).toContain(`main.go:${lineAt('body') + 2} stores into \`unacked\``);
    expect(summary).toMatch(/`main\.copies` holds .* copies of a string of 500 characters/);
    const lines = json('heap', file, '--by', 'source', '--limit', '0').rows.map(({ line }: any) => line);
    expect(lines).toContain(lineAt('body'));
    expect(text('heap', file, '--by', 'source')).toContain('heap profile sampled');
    const [path] = json('retainers', file, '--type', 'main.Local').paths;
    expect(path.map(({ edge }: any) => edge)).toContain('local');
  });

  test.runIf(isTyped)('shows values and entries', () => {
    const sessions = entries('map[string]*main.Session').toSorted((a: any, b: any) =>
      a.key.localeCompare(b.key),
    );
    expect(sessions.map(({ key }: any) => key)).toEqual(
      Array.from({ length: 3500 }, (_, n) => `"user-${String(n).padStart(5, '0')}@example.org"`),
    );
    const { fields } = json('inspect', file, sessions[3].valueId);
    expect(Object.fromEntries(fields.map(({ label, preview }: any) => [label, preview]))).toEqual({
      user: '"user-00003@example.org"',
      id: String(-(2n ** 62n) - 3n),
      ratio: '0.1',
      opened: '2023-11-14T22:13:20.5Z',
      agent: '&main.Browser{name: "lynx"}',
      tags: 'nil',
    });
    expect(text('inspect', file, largest('main.Broker'))).toMatch(/mu .* locked/);
    expect(largest('time.Ticker')).toMatch(/^0x/);
    expect(text('retainers', file, '--type', 'main.Session')).toMatch(/entry +main\.Session/);
    const attached = json('inspect', file, largest('main.Config')).fields.map(({ label }: any) => label);
    expect(attached.includes('cleanup')).toBe(version >= '1.24');
    expect(values('[]*main.Queued')).toEqual(names(10, 50));
    expect(values('container/list.List')).toEqual(Array.from({ length: 40 }, (_, n) => String(1000 + n)));
    const receipts = json('entries', file, largest('[]main.Receipt'), '--sort', 'retained').entries;
    expect(receipts.map(({ retained }: any) => retained)).toEqual(
      [8, 7, 6, 5, 4, 3, 2, 1].map((n) => n << 15),
    );
    expect(values('chan *main.Buffered')).toEqual(names(0, 50));
    if (version >= '1.24') expect(values('sync.Map').toSorted()).toEqual(names(0, 50).toSorted());
    const hits = json('objects', file, '--containing', 'letter, its end').objects;
    expect(hits).toHaveLength(1);
    expect(text('inspect', file, hits[0].id, '--value').trim()).toBe(
      `${'a long letter, '.repeat(5000)}its end`,
    );
  });

  test.runIf(isTyped)('gives no value of a shared slot to another pointer', () => {
    expect(values('[]*bool')).toEqual(
      Array.from({ length: 40 }, (_, n) => `&${n % 2 === 1}`).map((shown) =>
        expect.toBeOneOf([shown, shown.slice(1)]),
      ),
    );
    for (const { label, preview } of json('inspect', file, largest('[]*bool')).fields)
      expect([null, String(parseInt(label.slice(1)) % 2 === 1)]).toContain(preview);
  });

  test.runIf(isTyped)('finds the buffers that small slices keep, and no others', () => {
    const summary = text('summary', file).replace(/\s+/g, ' ');
    expect(summary.match(/use only .*? buffers?/g)).toEqual([
      expect.stringMatching(/of 1\.2 MB in (about )?8 buffers/),
    ]);
    const hits = json('objects', file, '--containing', 'PREAMBLEheader 0').objects;
    expect(hits).toHaveLength(8);
    expect(text('inspect', file, `0x${(Number(hits[0].id) - 8).toString(16)}`)).toContain(
      '(24 of 262,144 bytes)',
    );
  });

  test.runIf(what === 'cgo')('charges malloc’s blocks to the objects that point at them', () => {
    const { rows, unreachable } = json('heap', file, '--limit', '0');
    expect(rows.find(({ name }: any) => name === 'main.Image').retained / (40 * 50_000)).toBeCloseTo(1, 2);
    expect(unreachable.bytes).toBeLessThan(1000);
    expect(text('stacks', file)).toContain('POST /orders/7');
  });
});
