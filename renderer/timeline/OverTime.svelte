<!-- What the Overview says of a timeline. -->
<script lang="ts">
  import type { TimelineOverview } from '../../shared/contract.ts';
  import { formatBytes, formatDuration } from '../../shared/text/format.ts';
  import { timelineSentences } from '../../shared/text/timeline.ts';
  import BuiltAt from '../overview/BuiltAt.svelte';
  import Sentence from '../overview/Sentence.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName } from '../ui/names.ts';

  const BANDS_SHOWN = 5;

  interface Props {
    timeline: TimelineOverview;
  }
  const { timeline }: Props = $props();
  const trace = getTrace();

  const answer = new Answer(() =>
    Promise.all([
      trace.source.timelineFigures(),
      trace.source.bands({ sort: 'peak', offset: 0, limit: BANDS_SHOWN }),
    ]),
  );
</script>

<Answered {answer}>
  {#snippet children([figures, bands])}
    <p>
      {timelineSentences(timeline, figures).join(' ')}
      <button class="link" onclick={() => trace.showTimeline()}>Show the timeline</button>
    </p>
    <ul>
      {#each bands.rows as band (band.band)}
        <Sentence part={band.peak} whole={timeline.heapProfile?.peak ?? 0} format={formatBytes}>
          <button
            class="link"
            title={band.fullName}
            onclick={() => trace.showTimeline({ tab: 'bands', band: band.id })}
          >
            {shortName(band)}
          </button>
          peaked at {formatDuration(band.peakTime)} and ended at {formatBytes(band.last)}<BuiltAt
            of={{ ...band, subject: null }}
          />.
        </Sentence>
      {/each}
    </ul>
  {/snippet}
</Answered>

<style>
  p {
    padding: 4px 0;
  }
</style>
