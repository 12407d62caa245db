<script lang="ts">
  import type {
    Pause,
    PauseFigures,
    TimelineFigures,
    TimelineOverview,
    TimeRange,
  } from '../../shared/contract.ts';
  import { formatBytes, formatCount, formatDuration } from '../../shared/text/format.ts';
  import { timelineSentences } from '../../shared/text/timeline.ts';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { lengthOf, widened } from './scale.ts';
  import { formatTime } from './time-text.ts';
  import { chooseTimed } from './timed.ts';
  import type { Viewport } from './viewport.svelte.ts';

  type Group = PauseFigures & { name: string };

  interface Props {
    range: TimeRange | undefined;
    timeline: TimelineOverview;
    viewport: Viewport;
  }
  const { range, timeline, viewport }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(() => trace.source.timelineFigures(range));

  function figure<Row>(
    title: string,
    field: string,
    of: (row: Row) => number | null,
    format: (value: number) => string,
    width = 'minmax(56px, 1fr)',
  ): Column<Row> {
    const text = (value: number | null): string => (value === null ? '' : format(value));
    return {
      title,
      width,
      figures: true,
      cell: { text: (row) => text(of(row)) },
      saved: (row) => ({ [field]: of(row) }),
    };
  }

  const GROUP_COLUMNS: Column<Group>[] = [
    {
      title: 'Generation',
      width: WIDTHS.count,
      cell: { text: ({ name }) => name },
      saved: ({ name }) => ({ name }),
    },
    figure('Pauses', 'count', ({ count }) => count, formatCount),
    figure('Total', 'total', ({ total }) => total, formatDuration),
    figure('Median', 'median', ({ median }) => median, formatDuration),
    { ...figure<Group>('99%', 'p99', ({ p99 }) => p99, formatDuration), hint: '99 in 100 took no longer' },
    figure('Longest', 'longest', ({ longest }) => longest, formatDuration),
  ];
  const PAUSE_COLUMNS: Column<Pause>[] = [
    { ...figure<Pause>('Longest', 'duration', lengthOf, formatDuration, '74px'), figures: false },
    figure(
      'At',
      'start',
      ({ start }) => start,
      (start) => formatTime(start, viewport.duration / 1000, viewport.duration),
    ),
  ];
  const GENERATION = figure<Pause>('Gen', 'generation', ({ generation }) => generation, String, '28px');
  const COPIED = figure<Pause>('Copied', 'copied', ({ copied }) => copied, formatBytes);

  /** Not every runtime records these two. */
  const columnsOf = (pauses: Pause[]): Column<Pause>[] => [
    ...PAUSE_COLUMNS,
    ...(pauses.some(({ generation }) => generation !== null) ? [GENERATION] : []),
    ...(pauses.some(({ copied }) => copied !== null) ? [COPIED] : []),
  ];

  const groupsOf = ({ pauses, generations }: TimelineFigures): Group[] => [
    { ...pauses, name: 'All' },
    ...generations.map((figures) => ({ ...figures, name: String(figures.generation) })),
  ];

  function choose(pause: Pause): void {
    viewport.reveal(pause.start);
    chooseTimed(trace, { pause });
  }
</script>

<Answered {answer}>
  {#snippet children(figures)}
    <div class="sides">
      <div class="fill groups">
        <Table label="Pauses by generation" rows={RowTree.of(groupsOf(figures))} columns={GROUP_COLUMNS} />
        <p class="muted">{timelineSentences(timeline, figures).join(' ')}</p>
      </div>
      <div class="fill">
        <Table
          label="Longest pauses"
          rows={RowTree.of(figures.longestPauses)}
          columns={columnsOf(figures.longestPauses)}
          empty="No pause in the selected time."
          onselect={choose}
          onactivate={(pause) => viewport.show(widened(pause, 1))}
        />
      </div>
    </div>
  {/snippet}
</Answered>

<style>
  .sides {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .groups {
    flex: 1.55;
    border-right: 1px solid var(--line);
  }
  p {
    padding: 8px 14px;
  }
</style>
