<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import type { Finding, Profile, Subject } from '../../shared/contract.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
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

  function profileOf({ sampleClaims }: Finding): Profile | undefined {
    const basis = sampleClaims?.find((one) => one.claim === 'busy');
    return basis && trace.samples.profiles.value?.at(basis.profile);
  }

  /** The inspector weighs a function in the chosen metric. */
  function inspect(finding: Finding, subject: Subject | null, location: SourceLocation | null): void {
    const profile = profileOf(finding);
    if (profile) trace.navigation.profile.metric = profile.name;
    trace.inspect(subject, location);
  }

  function showInProfile(finding: Finding): void {
    const [{ subject }, profile] = [finding, profileOf(finding)];
    if (!profile) return;
    showWhole(trace.navigation, profile);
    if (subject?.kind === 'frame') void trace.showCall(subject.frame);
  }

  $effect(() => {
    const first = trace.findings.value?.find(({ sampleClaims, subject }) => !sampleClaims || subject);
    // One about the collector may have nothing to show, which leaves the choice to the next.
    if (!first) return;
    trace.suggest('overview', { subject: first.subject, location: first.location });
    const profile = profileOf(first);
    if (profile && profile !== trace.samples.profile) trace.navigation.profile.metric ??= profile.name;
  });
</script>

<Answered answer={trace.findings}>
  {#snippet children(findings)}
    {#if findings.length > 0}
      <ol>
        {#each findings as finding, index (index)}
          {const { subject, timeline, deadlock } = $derived(finding)}
          <FindingCard {finding} oninspect={(...place) => inspect(finding, ...place)}>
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
