<!-- The inspector's page for a band, a pause, a span or an event. -->
<script lang="ts">
  import type { TimeRange } from '../../shared/contract.ts';
  import { formatBytes, formatDuration, signed } from '../../shared/text/format.ts';
  import Heading from '../inspector/Heading.svelte';
  import SourcePanel from '../source/SourcePanel.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { shortName } from '../ui/names.ts';
  import { SPAN_TITLES } from './colours.ts';
  import { lengthOf } from './scale.ts';
  import { describeRange, formatRange, formatTime } from './time-text.ts';
  import { pauseFacts, threadText, type Timed, valueText } from './timed.ts';

  interface Props {
    timed: Timed;
  }
  const { timed }: Props = $props();
  const trace = getTrace();
  const timeline = $derived(trace.timeline.value);

  const objectsHint = $derived.by(() => {
    if (!timeline?.heapProfile?.matches) return null;
    return trace.info.value?.hasHeap
      ? 'The snapshot has no live objects of this band.'
      : 'To see what keeps it alive, open a core dump of the same run and attach this log to it.';
  });
</script>

{#snippet terms(pairs: [term: string, text: string | null | undefined][])}
  <dl>
    {#each pairs.filter(([, text]) => text) as [term, text] (term)}
      <dt>{term}</dt>
      <dd>{text}</dd>
    {/each}
  </dl>
{/snippet}
{#snippet selectTime({ start, end }: TimeRange)}
  <button class="item link" onclick={() => (trace.navigation.range = { start, end })}>
    Select this time
  </button>
{/snippet}

{#if 'band' in timed}
  {const { band } = $derived(timed)}
  <Heading title={shortName(band)} fullTitle={band.fullName} facts={['Band, over the whole run']} />
  {@render terms([
    ['Name', band.fullName === band.name ? null : band.fullName],
    ['Details', band.detail],
    ['Peak', `${formatBytes(band.peak)} at ${formatDuration(band.peakTime)}`],
    ['Growth', signed(band.growth, formatBytes)],
    ['First, last', `${formatBytes(band.first)} → ${formatBytes(band.last)}`],
    ['Mean', formatBytes(band.mean)],
  ])}
  {#if objectsHint}<p class="aside muted">{objectsHint}</p>{/if}
  {#if band.location}<SourcePanel location={band.location} lines={18} />{/if}
{:else if 'pause' in timed}
  {const { pause } = $derived(timed)}
  <Heading
    title="Pause of {formatDuration(lengthOf(pause))}"
    facts={[formatRange(pause), ...pauseFacts(pause)]}
  />
  {@render selectTime(pause)}
{:else if 'span' in timed}
  {const { span, track } = $derived(timed)}
  <Heading title={span.label} facts={[track, `${SPAN_TITLES[span.kind]} for ${describeRange(span)}`]} />
  {@render selectTime(span)}
{:else}
  {const { event } = $derived(timed)}
  <Heading title={event.name} facts={[`At ${formatTime(event.time, 1)}`]} />
  {@render terms([
    ['Track', event.track === null ? null : timeline?.tracks[event.track].name],
    ['Thread', threadText(event)],
    ['Value', valueText(event, timeline?.eventKinds ?? [])],
    ['Text', event.text],
  ])}
{/if}

<style>
  dl {
    padding: 0 14px 12px;
  }
  dd {
    white-space: pre-wrap;
  }
</style>
