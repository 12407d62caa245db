<script lang="ts">
  import type { TimelineEvent, TimelineOverview, TimeRange } from '../../shared/contract.ts';
  import { plural } from '../../shared/format.ts';
  import type { Column } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { widened } from './scale.ts';
  import { formatTime } from './time-text.ts';
  import { chooseTimed, threadText, valueText } from './timed.ts';
  import type { Viewport } from './viewport.svelte.ts';

  const MICROSECOND = 1000;

  interface Props {
    range: TimeRange | undefined;
    timeline: TimelineOverview;
    viewport: Viewport;
  }
  const { range, timeline, viewport }: Props = $props();
  const trace = getTrace();
  const { tracks, eventKinds, duration } = $derived(timeline);

  const rows = $derived.by(() => {
    const { eventSearch: text, eventKind, eventTrack } = trace.navigation.timeline;
    const kinds = eventKinds.filter(({ name }) => name === eventKind).map(({ kind }) => kind);
    const track = tracks.find(({ name }) => name === eventTrack)?.track;
    const filter = { range, text, kinds: kinds.length > 0 ? kinds : undefined, track };
    return new RowTree<TimelineEvent>({ page: (page) => trace.source.events({ ...filter, ...page }) });
  });
  const status = $derived.by(() => {
    const failed = Boolean(rows.lineAt(0)?.error);
    const { total } = rows.top;
    return total !== null ? plural(total, 'event') : failed ? '' : 'Searching…';
  });

  const column = (title: string, width: string, text: (event: TimelineEvent) => string) => ({
    title,
    width,
    cell: { text },
  });
  const COLUMNS: Column<TimelineEvent>[] = [
    { ...column('Time', '88px', ({ time }) => formatTime(time, MICROSECOND, duration)), figures: true },
    column('Event', 'minmax(110px, 2fr)', ({ name }) => name),
    column('Track', 'minmax(70px, 0.9fr)', ({ track }) => (track === null ? '' : tracks[track].name)),
    column('Thread', 'minmax(60px, 1fr)', threadText),
    column('Details', 'minmax(100px, 2fr)', (event) => event.text ?? valueText(event, eventKinds)),
  ];

  function choose(event: TimelineEvent): void {
    viewport.reveal(event.time);
    chooseTimed(trace, { event });
  }

  function zoomTo({ time }: TimelineEvent): void {
    viewport.show(widened({ start: time, end: time + viewport.grain }, 20));
  }
</script>

<Table
  label="Events"
  {rows}
  columns={COLUMNS}
  empty="No event matches."
  onselect={choose}
  onactivate={zoomTo}
/>
<p class="muted" role="status">{status}</p>

<style>
  p {
    padding: 2px 14px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
</style>
