<!-- What a blocked thread waits for, and who could end the wait. -->
<script lang="ts">
  import { formatCount } from '../../shared/text/format.ts';
  import DeadlockPicture from '../findings/DeadlockPicture.svelte';
  import Prose from '../findings/Prose.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName } from '../ui/names.ts';
  import Section from '../ui/Section.svelte';
  import Reachers from './Reachers.svelte';
  import ThreadLink from './ThreadLink.svelte';

  interface Props {
    thread: number;
  }
  const { thread }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(() => trace.source.wait(thread));

  const isDrawnBeside = (deadlock: number): boolean =>
    trace.navigation.view === 'overview' &&
    (trace.findings.value?.some((finding) => finding.deadlock === deadlock) ?? true);
</script>

<Answered {answer}>
  {#snippet children(wait)}
    {#if wait}
      {#if wait.deadlock !== null && !isDrawnBeside(wait.deadlock)}
        <Section label="Deadlock">
          <div class="picture"><DeadlockPicture deadlock={wait.deadlock} current={thread} /></div>
        </Section>
      {/if}
      <Section label="Waits for" maxLines={5}>
        {#each wait.objects as object (object)}
          <button class="item" onclick={() => trace.inspect({ kind: 'object', object: object.object })}>
            <span class="link clip" title={object.fullName}>{shortName(object)}</span>
            <code class="muted push">{object.id}</code>
          </button>
        {:else}
          {#if wait.lock}
            <p class="aside">{wait.lock.name} <code class="muted">{wait.lock.id}</code></p>
          {:else}
            <p class="aside muted">Nothing: it read no variable that could change.</p>
          {/if}
        {/each}
        {#if wait.lockName}<p class="aside">
            <Prose text="{wait.objectCount > 1 ? 'The first' : 'It'} is {wait.lockName.phrase}." />
          </p>{/if}
        {#if wait.isTimed}<p class="aside">The wait has a timeout.</p>{/if}
        {#if wait.isAbandoned}<p class="aside">Its holder is gone.</p>{/if}
        {#if wait.whyUnknown}<p class="aside">Who must act is not known: {wait.whyUnknown}.</p>{/if}
        {#if wait.thrower}
          <p class="aside">
            <Prose text="Only an exception can end the wait. One can come from {wait.thrower}." />
          </p>
        {/if}
        {#if wait.objectCount > wait.objects.length}
          <p class="aside muted">and {formatCount(wait.objectCount - wait.objects.length)} more</p>
        {/if}
      </Section>
      {#if wait.waitsFor.length > 0}
        <Section label="Who must act" maxLines={5}>
          {#each wait.waitsFor as other (other)}<ThreadLink thread={other} />{/each}
        </Section>
      {/if}
      {#if trace.has('paths') && wait.objectCount > 0}
        <Section label="Who else can reach it" maxLines={5}><Reachers of={thread} /></Section>
      {/if}
    {/if}
  {/snippet}
</Answered>

<style>
  .picture {
    padding-inline: 14px;
  }
</style>
