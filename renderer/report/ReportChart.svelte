<!-- The heap over time: its largest bands stacked, or its size alone. -->
<script lang="ts">
  import { formatBytes, formatDuration, plural } from '../../shared/text/format.ts';
  import type { ReportChart } from '../../shared/exports/report.ts';
  import { BAND_FILLS, REST_FILL } from '../timeline/colours.ts';
  import { upperEdges } from '../timeline/stacking.ts';
  import Swatch from '../timeline/Swatch.svelte';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';

  const [WIDTH, HEIGHT] = [1000, 220];

  interface Props {
    chart: ReportChart;
  }
  const { chart }: Props = $props();
  const { time, total, bands, duration } = $derived(chart);

  const most = $derived(total.reduce((highest, bytes) => Math.max(highest, bytes), 1));
  const edges = $derived(
    upperEdges({
      time: Float64Array.from(time),
      total: Float64Array.from(total),
      bytes: bands.map(({ bytes }) => Float64Array.from(bytes)),
    }),
  );

  /** A single measurement is drawn level. */
  function areaUnder(edge: Float64Array): string {
    const xs = time.length > 1 ? time.map((at) => (at / (duration || 1)) * WIDTH) : [0, WIDTH];
    const points = xs.map((x, at) => `${x},${HEIGHT * (1 - (edge.at(at) ?? edge[0]) / most)}`);
    return `${xs[0]},${HEIGHT} ${points.join(' ')} ${xs.at(-1)},${HEIGHT}`;
  }
</script>

<figure>
  <span class="muted">{formatBytes(most)}</span>
  <svg viewBox="0 0 {WIDTH} {HEIGHT}" preserveAspectRatio="none" role="img" aria-label={chart.title}>
    {#each [...edges.entries()].reverse() as [layer, edge] (layer)}
      <polygon points={areaUnder(edge)} fill={(layer < bands.length ? BAND_FILLS[layer] : REST_FILL).colour}>
        <title>{bands.at(layer)?.band.fullName ?? (layer > 0 ? 'Other bands' : chart.title)}</title>
      </polygon>
    {/each}
  </svg>
  <div class="row muted"><span>0 s</span><span class="push">{formatDuration(duration)}</span></div>
  {#if bands.length > 0}
    <ul aria-label="Largest bands">
      {#each bands as { band }, at (at)}
        <li class="row">
          <Swatch fill={BAND_FILLS[at]} /><Name of={band} /><span class="push"></span><Place of={band} />
          <span class="peak">peak {formatBytes(band.peak)}</span>
        </li>
      {/each}
      {#if chart.otherBands > 0}
        <li class="row muted"><Swatch fill={REST_FILL} />{plural(chart.otherBands, 'other band')}</li>
      {/if}
    </ul>
  {/if}
</figure>

<style>
  figure {
    margin: 0;
    padding: 12px 14px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  svg {
    display: block;
    width: 100%;
    height: 220px;
    border-block: 1px solid var(--line);
  }
  ul {
    margin-top: 8px;
  }
  .row {
    display: flex;
    align-items: center;
    gap: 6px;
    line-height: 24px;
  }
  .peak {
    flex: none;
    width: 96px;
    text-align: end;
    font-variant-numeric: tabular-nums;
  }
</style>
