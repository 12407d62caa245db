// Which part of a process's memory grew, as `diff` gives it.
import type { ProcessMemory, TraceInfo } from '../../../shared/contract.ts';
import { changeOf } from '../../../shared/text/change-claims.ts';
import { formatBytes, signed } from '../../../shared/text/format.ts';
import {
  memoryChangeText,
  notableChanges,
  type PartChange,
  partChanges,
} from '../../../shared/text/memory-parts.ts';
import { graphName, outsideAreas } from '../../../shared/text/memory.ts';
import { bytesColumn } from '../print/cells.ts';
import { type Column, table } from '../print/table.ts';
import type { Line } from '../print/text.ts';
import { wrap } from '../print/wrap.ts';

/** Null unless all are cores. */
function memoriesOf(traces: TraceInfo[]): ProcessMemory[] | null {
  const memories = traces.map(({ memory }) => memory);
  return memories.every((memory) => memory !== null) ? memories : null;
}

export function memoryDiffJson(traces: TraceInfo[]): object | null {
  const memories = memoriesOf(traces);
  if (!memories) return null;
  const amounts = (series: number[]): object => ({ before: series[0], after: series.at(-1), series });
  return {
    ...amounts(memories.map(({ bytes }) => bytes)),
    resident: memories.map(({ resident }) => resident),
    rows: partChanges(memories).map(({ kind, name, series }) => ({ kind, name, ...amounts(series) })),
  };
}

/** It ends by saying what the totals that follow it are of. */
export function* memoryDiffLines(traces: TraceInfo[]): Generator<Line> {
  const memories = memoriesOf(traces);
  if (memories) {
    const titles = traces.length === 2 ? ['Before', 'After'] : traces.map((_, at) => `#${at + 1}`);
    const columns: Column<PartChange>[] = [
      { title: 'Change', figure: true, cell: ({ series }) => [signed(changeOf(series), formatBytes)] },
      ...titles.map((title, at) => bytesColumn<PartChange>(title, ({ series }) => series[at])),
      { title: 'Part', cell: ({ name }) => [name] },
    ];
    const changes = notableChanges(memories);
    yield* wrap([], [memoryChangeText(memories)]);
    if (changes.length > 0) yield* [[], ...table(columns, changes)];
    yield [];
  }
  if (memories || traces.some((trace) => outsideAreas(trace).length > 0))
    yield [`In ${graphName(...traces)}:`];
}
