<script lang="ts">
  import type { TimelineEvent, TimelineOverview, TimeRange } from '../../shared/contract.ts';
  import { plural } from '../../shared/text/format.ts';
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

  const trackOf = ({ track }: TimelineEvent): string => (track === null ? '' : tracks[track].name);
  const COLUMNS: Column<TimelineEvent>[] = [
    {
      title: 'Time',
      width: '88px',
      figures: true,
      cell: { text: ({ time }) => formatTime(time, MICROSECOND, duration) },
      saved: ({ time }) => ({ time }),
    },
    {
      title: 'Event',
      width: 'minmax(110px, 2fr)',
      cell: { text: ({ name }) => name },
      saved: ({ name }) => ({ kind: name }),
    },
    {
      title: 'Track',
      width: 'minmax(70px, 0.9fr)',
      cell: { text: trackOf },
      saved: (event) => ({ track: trackOf(event) || null }),
    },
    {
      title: 'Thread',
      width: 'minmax(60px, 1fr)',
      cell: { text: threadText },
      saved: ({ thread }) => ({
        thread_id: thread && Number(thread.id),
        thread_label: thread?.label ?? null,
      }),
    },
    {
      title: 'Details',
      width: 'minmax(100px, 2fr)',
      cell: { text: (event) => event.text ?? valueText(event, eventKinds) },
      saved: ({ kind, value, text }) => ({
        value,
        unit: eventKinds.find((one) => one.kind === kind)?.unit ?? null,
        text,
      }),
    },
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
