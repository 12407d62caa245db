<script lang="ts">
  import type { TimeWindow, Track, TrackActivity } from '../../shared/contract.ts';
  import { SPAN_KINDS } from '../../shared/contract/timeline.ts';
  import { formatShare } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { SPAN_FILLS, SPAN_TITLES } from './colours.ts';
  import Lane from './Lane.svelte';
  import type { Hit, Point, Surface } from './lane.ts';
  import { paintTrack } from './paint.ts';
  import { lengthOf } from './scale.ts';
  import { describeRange } from './time-text.ts';
  import { chooseTimed } from './timed.ts';
  import type { Viewport } from './viewport.svelte.ts';

  interface Props {
    viewport: Viewport;
    track: Track;
  }
  const { viewport, track }: Props = $props();
  const trace = getTrace();

  type Activity = TrackActivity & { asked: TimeWindow };

  const ask = async (asked: TimeWindow): Promise<Activity> => ({
    ...(await trace.source.trackActivity({ ...asked, track: track.track })),
    asked,
  });

  const paint = (surface: Surface, activity: Activity): void => paintTrack(surface, activity.asked, activity);

  function hit({ time }: Point, { asked, shares, spans }: Activity): Hit {
    const span = spans.find(({ start, end }) => start <= time && time <= end);
    if (span) {
      return {
        title: span.label,
        lines: [
          { fill: SPAN_FILLS[span.kind], text: `${SPAN_TITLES[span.kind]} for ${describeRange(span)}` },
        ],
        range: span,
        choose: () => chooseTimed(trace, { span, track: track.name }),
      };
    }
    const pixel = Math.floor(((time - asked.start) / lengthOf(asked)) * shares.running.length);
    const lines = SPAN_KINDS.filter((kind) => shares[kind][pixel] > 0).map((kind) => ({
      fill: SPAN_FILLS[kind],
      text: `${SPAN_TITLES[kind]} ${formatShare(shares[kind][pixel], 1)}`,
    }));
    return {
      title: `${track.name} at ${viewport.timeText(time)}`,
      lines: lines.length > 0 ? lines : [{ text: 'Idle' }],
    };
  }
</script>

<Lane title={track.name} {viewport} least={25} {ask} {paint} {hit} />
