<script lang="ts">
  import type { SpanKind, TimelineFigures, TimeRange, Track } from '../../shared/contract.ts';
  import { SPAN_KINDS } from '../../shared/contract/timeline.ts';
  import { formatDuration, formatShare } from '../../shared/text/format.ts';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { SPAN_TITLES } from './colours.ts';
  import { lengthOf } from './scale.ts';

  type Row = Track & Record<SpanKind | 'idle' | 'whole', number>;

  interface Props {
    range: TimeRange | undefined;
    tracks: Track[];
  }
  const { range, tracks }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(() => trace.source.timelineFigures(range));

  const COLUMNS: Column<Row>[] = [
    {
      title: 'Track',
      width: WIDTHS.name,
      cell: { text: ({ name }) => name },
      saved: ({ name }) => ({ name }),
    },
    ...[...SPAN_KINDS, 'idle' as const].map((kind) => ({
      title: kind === 'idle' ? 'Idle' : SPAN_TITLES[kind],
      width: '112px',
      figures: true,
      cell: { text: (row: Row) => `${formatDuration(row[kind])} · ${formatShare(row[kind], row.whole)}` },
      saved: (row: Row) => ({ [kind]: row[kind] }),
    })),
  ];

  function rowsOf(figures: TimelineFigures): Row[] {
    const whole = lengthOf(figures);
    return tracks.map((track) => {
      const busy = figures.tracks[track.track];
      return { ...track, ...busy, whole, idle: Math.max(0, whole - busy.running - busy.gc - busy.waiting) };
    });
  }

  function listEvents({ name }: Row): void {
    Object.assign(trace.navigation.timeline, { tab: 'events', eventTrack: tracks.length > 1 ? name : null });
  }
</script>

<Answered {answer}>
  {#snippet children(figures)}
    <Table label="Tracks" rows={RowTree.of(rowsOf(figures))} columns={COLUMNS} onactivate={listEvents} />
  {/snippet}
</Answered>
