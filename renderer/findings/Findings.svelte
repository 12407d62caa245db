<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import { quietText } from '../../shared/text/findings.ts';
  import { showInTimeline } from '../timeline/show-finding.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import DeadlockPicture from './DeadlockPicture.svelte';
  import FindingCard from './FindingCard.svelte';
  import Prose from './Prose.svelte';

  const trace = getTrace();

  $effect(() => {
    const first = trace.findings.value?.at(0);
    if (first) trace.suggest('overview', { subject: first.subject, location: first.location });
  });
</script>

<Answered answer={trace.findings}>
  {#snippet children(findings)}
    {#if findings.length > 0}
      <ol>
        {#each findings as finding, index (index)}
          {const { subject, timeline, deadlock } = $derived(finding)}
          <FindingCard {finding} oninspect={(...place) => trace.inspect(...place)}>
            {#snippet links()}
              {#if timeline}<button class="link" onclick={() => showInTimeline(trace, finding)}>
                  Show in Timeline
                </button>{/if}
              {#if subject && subject.kind !== 'frame' && subject.kind !== 'object'}
                <button class="link" onclick={() => trace.goTo(subject)}>
                  Show in {subject.kind === 'thread' ? 'Threads' : 'Memory'}
                </button>
              {/if}
            {/snippet}
            {#if deadlock !== null}<DeadlockPicture {deadlock} />{/if}
          </FindingCard>
        {/each}
      </ol>
    {:else if trace.info.value}
      <p>
        {#if trace.info.value.examined.length > 0}<CircleCheck size={16} color="var(--code-literal)" />{/if}
        <span>
          <strong><Prose text={quietText(trace.info.value)} /></strong>
          {#if trace.info.value.hasHeap}
            <span class="muted">A slow leak shows best with Compare… and an earlier snapshot.</span>
          {/if}
        </span>
      </p>
    {/if}
  {/snippet}
</Answered>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 6px 0;
  }
</style>
