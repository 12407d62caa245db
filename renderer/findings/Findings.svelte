<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import type { Finding } from '../../shared/contract.ts';
  import { quietText } from '../../shared/text/findings.ts';
  import { showWhole } from '../profile/transforming.ts';
  import { showInTimeline } from '../timeline/show-finding.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import DeadlockPicture from './DeadlockPicture.svelte';
  import FindingCard from './FindingCard.svelte';
  import Prose from './Prose.svelte';

  const trace = getTrace();
  const quietSamples = new Answer(() => trace.source.quietSamples());

  function showInProfile({ sampleClaims, subject }: Finding): void {
    const basis = sampleClaims?.find((one) => one.claim === 'busy');
    const profile = basis && trace.samples.profiles.value?.at(basis.profile);
    if (!profile) return;
    showWhole(trace.navigation, profile);
    if (subject?.kind === 'frame') void trace.showCall(subject.frame);
  }

  $effect(() => {
    const first = trace.findings.value?.find(({ sampleClaims, subject }) => !sampleClaims || subject);
    // One about the collector may have nothing to show, which leaves the choice to the next.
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
              {#if finding.sampleClaims}
                <button class="link" onclick={() => showInProfile(finding)}>Show in Profile</button>
              {/if}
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
    {:else if trace.info.value && quietSamples.value === null}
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
    {#if quietSamples.value}<p><span><Prose text={quietSamples.value} /></span></p>{/if}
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
