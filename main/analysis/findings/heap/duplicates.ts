import type { Finding } from '../../../../shared/contract.ts';
import { formatBytes, formatCount, plural } from '../../../../shared/text/format.ts';
import { bytesNoun, code } from '../../../../shared/text/names.ts';
import type { Contents } from '../../../models/contents.ts';
import { ROOT } from '../../../models/heap.ts';
import { fact, type HeapEvidence, shareOf, siteOf, standsOut } from '../evidence.ts';
import {
  type GroupOf,
  placeNear,
  rounded,
  type Sampled,
  sampleOf,
  sitesWithRole,
  sumOf,
} from './sampling.ts';

const MIN_SHARE = 0.1;
const MAX_STRING_LENGTH = 1000;
/** Read of all sampled buffers together. */
const MAX_READ_BYTES = 16_000_000;
const MAX_EXAMPLES = 3;
/** The largest of many estimates from fewer samples is mostly luck, and too high. */
const MIN_SAMPLES = 20;

/** The copies of one value. */
interface Copies {
  example: number;
  count: number;
  /** How many of them the sample has. */
  seen: number;
  /** All but one copy. */
  wasted: number;
  /** Such as "a string of 50 characters". */
  what: string;
  isEstimate: boolean;
}

/** The sets of sampled items that have equal keys but are not all one object. */
function repeated<Item extends Sampled & { key: string }>(items: Item[], groupOf: GroupOf): Item[][] {
  const groups = [...Map.groupBy(items, ({ object }) => groupOf(object)).values()].flatMap((together) => [
    ...Map.groupBy(together, ({ key }) => key).values(),
  ]);
  return groups.filter((same) => same.some(({ object }) => object !== same[0].object));
}

/** The first cell of the string that a cell is part of, or null if that is too far. */
function startOfString(evidence: HeapEvidence, contents: Contents, cell: number): number | null {
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  for (let start = cell, steps = 0; steps < MAX_STRING_LENGTH; steps++) {
    let above = parent[start];
    if (evidence.sites[site[above]].plumbing) above = parent[above];
    if (above === ROOT || !contents.holdsCharacter?.(evidence.addressOf(above))) return start;
    start = above;
  }
  return null;
}

/** Cells are sampled, not strings, so that a tail which several share counts once. */
function copiedStrings(evidence: HeapEvidence, contents: Contents, groupOf: GroupOf): Copies[] {
  const sample = sampleOf(evidence, sitesWithRole(evidence, contents, 'cell'), MIN_SHARE);
  const strings = sample.flatMap(({ object: cell, weight }) => {
    const object = contents.holdsCharacter?.(evidence.addressOf(cell))
      ? startOfString(evidence, contents, cell)
      : null;
    if (object === null) return [];
    const digest = contents.stringDigest?.(evidence.addressOf(object), MAX_STRING_LENGTH);
    return digest ? [{ ...digest, object, weight }] : [];
  });
  return repeated(strings, groupOf).map((same) => {
    const [{ object, length }] = same;
    const seen = new Set(same.map((string) => string.object)).size;
    const cells = sumOf(same, ({ weight }) => weight);
    return {
      example: object,
      count: Math.max(cells / length, seen),
      seen,
      wasted: Math.max(0, cells - length) * evidence.size()[object],
      what: `a string of ${plural(length, 'character')}`,
      isEstimate: true,
    };
  });
}

function copiedBuffers(
  evidence: HeapEvidence,
  contents: Contents,
  role: 'buffer' | 'text',
  groupOf: GroupOf,
): Copies[] {
  const sample = sampleOf(evidence, sitesWithRole(evidence, contents, role), MIN_SHARE);
  const alike = repeated(
    sample.map((item) => ({ ...item, key: String(evidence.size()[item.object]) })),
    groupOf,
  ).flat();
  const maxBytes = MAX_READ_BYTES / alike.length;
  const buffers = alike.flatMap((item) => {
    const digest = contents.bufferDigest(evidence.addressOf(item.object), maxBytes, item.object);
    return digest ? [{ ...item, ...digest }] : [];
  });
  return repeated(buffers, groupOf).map((same) => {
    const [{ object, length }] = same;
    const [site, parent] = [evidence.site(), evidence.pathParent()];
    const [own, above] = [evidence.sites[site[object]], parent[object]];
    const owner = evidence.sites[site[evidence.sites[site[above]].plumbing ? parent[above] : above]];
    const count = sumOf(same, ({ weight }) => weight);
    return {
      example: object,
      count,
      seen: same.length,
      wasted: (count - 1) * evidence.size()[object],
      what:
        role === 'text'
          ? `a string of ${plural(length, 'character')}`
          : `a ${own.module === 'builtins' ? `${code(own.name)} object` : owner.category === 'bytes' ? code(owner.name) : 'byte array'} of ${formatBytes(length)}`,
      isEstimate: length > maxBytes || same.some(({ weight }) => weight !== 1),
    };
  });
}

function report(evidence: HeapEvidence, values: Copies[], noun: string, remedy: string): Finding[] {
  const bytes = Math.round(sumOf(values, ({ wasted }) => wasted));
  if (!standsOut(bytes, evidence, MIN_SHARE)) return [];
  const isEstimate = values.some((value) => value.isEstimate);
  const about = isEstimate ? 'about ' : '';
  const worst = values.toSorted((a, b) => b.wasted - a.wasted).slice(0, MAX_EXAMPLES);
  const copies = ({ count, seen, what }: Copies): string =>
    count > seen && seen < MIN_SAMPLES
      ? `at least ${seen} copies of ${what}`
      : `${about}${formatCount(rounded(count, isEstimate))} copies of ${what}`;
  const facts = worst.map((value) =>
    fact(`One of ${copies(value)}`, siteOf(evidence, value.example), {
      kind: 'object',
      object: value.example,
    }),
  );
  const [{ subject }] = facts;
  const caveat = isEstimate ? ' The figures come from a sample, which misses values with few copies.' : '';
  return [
    {
      kind: 'waste',
      rule: 'duplicates',
      title: `Duplicate ${noun} take ${about}${shareOf(bytes, evidence)}.`,
      text: `Keeping one copy of each would free ${about}${formatBytes(bytes)}. The costliest case${isEstimate ? ' in the sample' : ''} is ${copies(worst[0])}.${caveat}`,
      evidence: facts,
      remedy,
      bytes,
      ...placeNear(evidence, worst[0].example),
      subject,
      deadlock: null,
    },
  ];
}

/** Equal values that are separate objects, within each group. The findings link to examples and never quote them. */
export function findDuplicates(evidence: HeapEvidence, groupOf: GroupOf): Finding[] {
  const contents = evidence.contents();
  if (!contents) return [];
  const { duplicateStrings, duplicateBuffers } = evidence.traits.wording;
  const strings = [
    ...copiedStrings(evidence, contents, groupOf),
    ...copiedBuffers(evidence, contents, 'text', groupOf),
  ];
  const grouped = (copies: Copies[]): Copies[][] => [
    ...Map.groupBy(copies, ({ example }) => groupOf(example)).values(),
  ];
  return [
    ...grouped(strings).flatMap((copies) => report(evidence, copies, 'strings', duplicateStrings)),
    ...grouped(copiedBuffers(evidence, contents, 'buffer', groupOf)).flatMap((copies) =>
      report(
        evidence,
        copies,
        bytesNoun(evidence.sites[evidence.site()[copies[0].example]]),
        duplicateBuffers,
      ),
    ),
  ];
}
