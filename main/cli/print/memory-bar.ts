// A process's memory as one bar. Each kind has a pattern, since colour is lost in a pipe or a ticket.
import type { MemoryKind, MemoryRow, ProcessMemory } from '../../../shared/contract.ts';
import { formatBytes } from '../../../shared/text/format.ts';
import { KIND_TITLES } from '../../../shared/text/memory-parts.ts';
import { type Line, dim } from './text.ts';

export const PATTERNS: Record<MemoryKind, string> = {
  live: '█',
  garbage: '▚',
  'pinned-waste': '▄',
  spare: '░',
  'malloc-used': '▓',
  'malloc-free': '▒',
  stack: '═',
  static: '─',
  other: '·',
};

const MAX_COLUMNS = 72;
const KINDS_NAMED = 3;

export interface KindTotal {
  kind: MemoryKind;
  bytes: number;
  parts: MemoryRow[];
}

export function kindTotals({ rows }: ProcessMemory): KindTotal[] {
  return Array.from(
    Map.groupBy(rows, ({ kind }) => kind),
    ([kind, parts]) => ({ kind, parts, bytes: parts.reduce((sum, { bytes }) => sum + bytes, 0) }),
  );
}

/** The ends of the kinds are rounded, and not their widths, so that the bar always has one length. */
export function memoryBar(memory: ProcessMemory): Line {
  const columns = Math.min(MAX_COLUMNS, (process.stdout.columns || Infinity) - 2);
  let [bar, passed] = ['', 0];
  for (const { kind, bytes } of kindTotals(memory))
    bar = bar.padEnd(Math.round((columns * (passed += bytes)) / memory.bytes), PATTERNS[kind]);
  return ['  ', bar];
}

/** The largest kinds, in the bar's order. */
export function shortLegend(memory: ProcessMemory): Line {
  const kinds = kindTotals(memory);
  const largest = kinds.toSorted((a, b) => b.bytes - a.bytes).slice(0, KINDS_NAMED);
  return kinds
    .filter((total) => largest.includes(total))
    .flatMap(({ kind, bytes }) => [
      `  ${PATTERNS[kind]} `,
      dim(`${KIND_TITLES[kind]} ${formatBytes(bytes)}`),
    ]);
}
