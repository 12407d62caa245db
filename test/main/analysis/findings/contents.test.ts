import { describe, expect, it } from 'vitest';
import { findPinnedSlices } from '../../../../main/runtimes/ghc/findings/pinned-slices.ts';
import { sampleOf, sumOf } from '../../../../main/analysis/findings/heap/sampling.ts';
import { plainSite } from '../../../../main/models/heap.ts';
import { analysed, analysedFixture, SAMPLE } from '../../engine/traces.ts';

const ofContents = (trace) =>
  trace.findings().filter(({ rule }) => ['duplicates', 'pinned-slices'].includes(rule));

async function onlyFinding(name: string) {
  const { trace, expected } = await analysedFixture(`faults/${name}`);
  expect(ofContents(trace)).toHaveLength(1);
  return { trace, expected, finding: ofContents(trace)[0] };
}

describe('findings drawn from contents', () => {
  it('names the line that cut the slices', async () => {
    const { finding, expected } = await onlyFinding('pinned-slices');
    expect(finding).toMatchObject({ rule: 'pinned-slices', location: { line: expected.at.line } });
    expect(finding.text).toContain(`in ${expected.count} buffers`);
    expect(finding.bytes / (expected.count * expected.buffer_bytes)).toBeCloseTo(1, 2);
  });

  it('links to a duplicate string without storing it', async () => {
    const { trace, finding, expected } = await onlyFinding('duplicate-strings');
    expect(finding).toMatchObject({ rule: 'duplicates', location: { line: expected.at.line } });
    expect(finding.text).toContain(`about 2,000 copies of a string of ${expected.text.length} characters`);
    expect(trace.object(finding.subject.object).preview).toBe(`"${expected.text}"`);
    expect(JSON.stringify(trace.own.data.rows('findings'))).not.toContain('Mozilla');
  });

  it('finds duplicates of both Text and ByteString', async () => {
    const { trace, expected } = await analysedFixture('faults/duplicate-bytes');
    const findings = ofContents(trace);
    for (const { type, repeats } of expected.duplicates) {
      expect(JSON.stringify(findings.map(({ evidence }) => evidence))).toContain(
        `about 2,000 copies of a \`${type}\``,
      );
      expect(JSON.stringify(trace.own.data.rows('findings'))).not.toContain(repeats);
    }
    expect(findings.map(({ location }) => location.module)).toEqual(['Leaks', 'Leaks']);
  });

  it.each(['pinned-slices-healthy', 'duplicate-strings-healthy', 'duplicate-bytes-healthy', 'large-caf'])(
    'finds none in %s',
    async (name) => expect(ofContents((await analysedFixture(`faults/${name}`)).trace)).toEqual([]),
  );

  it('finds none in the sample', async () => expect(ofContents(await analysed(SAMPLE))).toEqual([]));
});

describe('a buffer of a megabyte', () => {
  /** Object 1 is the buffer. Each of the rest is a slice of it, or for null a record that holds it. */
  function findings(holders: ([number, number] | null)[]) {
    const roles = [null, 'buffer', 'slice'];
    const site = [0, 1, ...holders.map((holder) => (holder ? 2 : 0))];
    const objects = [...site.keys()];
    return findPinnedSlices(
      {
        totalBytes: 1e6,
        traits: {},
        sites: roles.map((role) => ({ ...plainSite(String(role)), role })),
        tallies: roles.map((role) => ({ count: 1, bytes: role === 'buffer' ? 1e6 : 0 })),
        site: () => site,
        size: () => site.map((index) => (index === 1 ? 1e6 : 0)),
        addressOf: (object) => objects[object],
        pathParent: () => objects.map(() => 0),
        referrers: () => ({
          first: [0, 0, holders.length],
          members: Int32Array.from(objects.slice(2)),
          sole: Int32Array.of(-1, -1),
        }),
        contents: () => ({
          roleOf: ({ role }) => role,
          extent: (slice) => ({ start: holders[slice - 2][0], bytes: holders[slice - 2][1] }),
        }),
      },
      () => null,
    );
  }
  const tenths = (step) => Array.from({ length: 9 }, (_, index) => [index * step, 1e5]);

  it('is wasted by slices of one small part', () => expect(findings(tenths(0))[0].bytes).toBe(9e5));
  it('is fine when slices cover most of it', () => expect(findings(tenths(1e5))).toEqual([]));
  it('is fine when something else holds it', () => expect(findings([[0, 16], null])).toEqual([]));
});

it('samples evenly from a periodic heap, and always takes large objects', () => {
  const size = Int32Array.from({ length: 100_000 }, (_, index) => (index === 7 ? 1e6 : 100));
  const bytes = size.reduce((sum, each) => sum + each);
  const site = new Int32Array(size.length);
  const evidence = {
    totalBytes: bytes,
    tallies: [{ count: size.length, bytes }],
    site: () => site,
    size: () => size,
  };
  const sample = sampleOf(evidence, Uint8Array.of(1), 0);
  expect(sample.length).toBeLessThanOrEqual(1000);
  expect(sample).toContainEqual({ object: 7, weight: 1 });
  const even = sample.filter(({ object }) => object % 2 === 0);
  expect(Math.abs(sumOf(even, ({ weight }) => weight) - 50_000)).toBeLessThan(5000);
});

it('duplicates that are also an accumulation are one finding', async () => {
  const { trace } = await analysedFixture('faults/duplicate-strings');
  expect(trace.findings()).toMatchObject([
    { rule: 'duplicates', title: expect.stringContaining('A call of `holding` holds') },
  ]);
});
