<script lang="ts">
  import type { Marker } from '../../shared/contract.ts';
  import { formatCount } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Lane from './Lane.svelte';
  import { type Hit, type Point, REACH_PX } from './lane.ts';
  import { paintMarkers } from './paint.ts';
  import { nearest } from './stacking.ts';
  import { chooseTimed } from './timed.ts';
  import type { Viewport } from './viewport.svelte.ts';

  interface Props {
    viewport: Viewport;
  }
  const { viewport }: Props = $props();
  const trace = getTrace();

  function hit(point: Point, markers: Marker[]): Hit | null {
    const times = markers.map(({ time }) => time);
    const at = nearest(times, point.time);
    if (at < 0 || Math.abs(times[at] - point.time) > 2 * REACH_PX * viewport.grain) return null;
    const event = markers[at];
    const others = event.count > 1 ? `, and ${formatCount(event.count - 1)} more: zoom in to see them` : '';
    // A marker usually begins a phase, which the next one ends.
    const end = times.at(at + 1) ?? point.view.end;
    return {
      title: event.text ?? event.name,
      lines: [{ text: `At ${viewport.timeText(event.time)}${others}` }],
      range: { start: event.time, end },
      choose: () => chooseTimed(trace, { event }),
    };
  }
</script>

<Lane
  title="Markers"
  {viewport}
  least={25}
  ask={(view) => trace.source.markers(view)}
  paint={paintMarkers}
  {hit}
/>
