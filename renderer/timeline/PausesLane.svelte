<script lang="ts">
  import type { Pause, TimeWindow } from '../../shared/contract.ts';
  import { formatDuration } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Lane from './Lane.svelte';
  import { type Hit, type Point, REACH_PX, type Surface } from './lane.ts';
  import { mostOf, paintPauses, paintRules } from './paint.ts';
  import { lengthOf } from './scale.ts';
  import { chooseTimed, pauseFacts } from './timed.ts';
  import type { Viewport } from './viewport.svelte.ts';

  interface Props {
    viewport: Viewport;
  }
  const { viewport }: Props = $props();
  const trace = getTrace();

  const ask = (view: TimeWindow): Promise<Pause[]> =>
    trace.source.pauses(view).then((pauses) => pauses.filter(({ end }) => end >= view.start));

  function paint(surface: Surface, pauses: Pause[]): void {
    const longest = mostOf([pauses.map(lengthOf)]);
    paintPauses(surface, pauses, longest);
    if (pauses.length > 0) paintRules(surface, longest, formatDuration);
  }

  function hit({ time }: Point, pauses: Pause[]): Hit | null {
    const within = (reach: number) =>
      pauses.filter(({ start, end }) => start - reach <= time && time <= end + reach);
    const pause = within(REACH_PX * viewport.grain)
      .sort((a, b) => lengthOf(b) - lengthOf(a))
      .at(0);
    if (!pause) return null;
    return {
      title: `Pause of ${formatDuration(lengthOf(pause))}`,
      lines: [{ text: [`At ${viewport.timeText(pause.start)}`, ...pauseFacts(pause)].join(' · ') }],
      range: pause,
      choose: () => chooseTimed(trace, { pause }),
    };
  }
</script>

<Lane title="GC pauses" {viewport} least={44} grow={0.5} {ask} {paint} {hit} />
