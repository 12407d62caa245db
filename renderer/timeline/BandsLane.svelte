<script lang="ts">
  import type { Band, TimeWindow } from '../../shared/contract.ts';
  import { formatBytes, formatLocation, formatShare } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { shortName } from '../ui/names.ts';
  import type { BandChoice } from './band-choice.svelte.ts';
  import { REST_FILL } from './colours.ts';
  import Lane from './Lane.svelte';
  import type { Hit, Point, Surface } from './lane.ts';
  import { mostOf, paintLayers, paintRules, valueAt } from './paint.ts';
  import { layerAt, upperEdges } from './stacking.ts';
  import type { Viewport } from './viewport.svelte.ts';

  const REST = 'Other bands';

  interface Props {
    viewport: Viewport;
    choice: BandChoice;
    breakdown: string;
  }
  const { viewport, choice, breakdown }: Props = $props();
  const trace = getTrace();

  interface Stacked {
    bands: Band[];
    times: Float64Array;
    edges: Float64Array[];
    most: number;
  }

  function ask(view: TimeWindow): Promise<Stacked> | undefined {
    const bands = choice.charted;
    if (!bands) return undefined;
    return trace.source
      .bandChart({ ...view, bands: bands.map(({ band }) => band) })
      .then((chart) => ({ bands, times: chart.time, edges: upperEdges(chart), most: mostOf([chart.total]) }));
  }

  function paint(surface: Surface, { bands, times, edges, most }: Stacked): void {
    const layers = edges.map((edge, layer) => {
      const band = bands.at(layer);
      const faded = choice.chosen !== null && band?.band !== choice.chosen.band;
      return { edge, faded, name: band ? shortName(band) : '', fill: band ? choice.fillOf(band) : REST_FILL };
    });
    paintLayers(surface, times, layers, most);
    paintRules(surface, most, formatBytes);
  }

  function hit(point: Point, { bands, times, edges, most }: Stacked): Hit | null {
    const found = layerAt(times, edges, point.time, valueAt(point, point.y, most));
    if (!found) return null;
    const { layer, census } = found;
    const band = bands.at(layer);
    const bytes = edges[layer][census] - (layer > 0 ? edges[layer - 1][census] : 0);
    const total = edges[bands.length][census];
    return {
      title: band?.fullName ?? REST,
      lines: [
        {
          fill: band ? choice.fillOf(band) : REST_FILL,
          text: `${formatBytes(bytes)} · ${formatShare(bytes, total)} of ${formatBytes(total)} at ${viewport.timeText(times[census])}`,
        },
        ...(band?.location ? [{ text: formatLocation(band.location) }] : []),
      ],
      choose: () => choice.choose(band && band.band !== choice.chosen?.band ? band : null),
    };
  }
</script>

<Lane title="Heap" {viewport} least={130} grow={3} {ask} {paint} {hit}>
  {#snippet legend()}<p class="muted">by {breakdown}</p>{/snippet}
</Lane>
