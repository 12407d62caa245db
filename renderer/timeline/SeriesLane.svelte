<script lang="ts">
  import type { Series, SeriesPoints, TimeWindow } from '../../shared/contract.ts';
  import { formatBytes, formatCount } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { LINES } from './colours.ts';
  import Lane from './Lane.svelte';
  import type { Hit, Point, Surface } from './lane.ts';
  import { mostOf, paintLines, paintRules } from './paint.ts';
  import { nearest } from './stacking.ts';
  import Swatch from './Swatch.svelte';
  import type { Viewport } from './viewport.svelte.ts';

  interface Props {
    title: string;
    viewport: Viewport;
    /** All of one unit. */
    series: Series[];
    grow?: number;
  }
  const { title, viewport, series, grow }: Props = $props();
  const trace = getTrace();

  const countText = (count: number): string =>
    Number.isInteger(count) ? formatCount(count) : count.toPrecision(4);
  const format = $derived(series[0].unit === 'bytes' ? formatBytes : countText);
  const fillOf = (line: number) => LINES[line % LINES.length].fill;

  const ask = (view: TimeWindow): Promise<SeriesPoints[]> =>
    Promise.all(series.map((one) => trace.source.seriesPoints({ ...view, series: one.series })));

  function paint(surface: Surface, lines: SeriesPoints[]): void {
    // A program's own counter can be negative.
    const least = Math.min(...lines.map(({ value }) => value.reduce((low, one) => Math.min(low, one), 0)));
    const raised = lines.map(({ time, value }) => ({ time, value: value.map((one) => one - least) }));
    const most = mostOf(raised.map(({ value }) => value));
    paintLines(surface, raised, most);
    paintRules(surface, most, format, least);
  }

  function hit(point: Point, lines: SeriesPoints[]): Hit {
    return {
      title,
      lines: lines.flatMap(({ time, value }, line) => {
        const at = nearest(time, point.time);
        if (at < 0) return [];
        const text = `${series[line].name}: ${format(value[at])} at ${viewport.timeText(time[at])}`;
        return { fill: fillOf(line), text };
      }),
    };
  }
</script>

<Lane {title} {viewport} least={Math.max(44, 28 + 18 * series.length)} {grow} {ask} {paint} {hit}>
  {#snippet legend()}
    {#each series.filter(({ name }) => name !== title) as { name }, line (line)}
      <p class="muted clip"><Swatch fill={fillOf(line)} />{name}</p>
    {/each}
  {/snippet}
</Lane>
