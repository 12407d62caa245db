<script lang="ts">
  import type { TraceInfo } from '../../shared/contract.ts';
  import { comeBeforeMemory } from '../../shared/text/findings.ts';
  import { baseName, formatBytes, formatCount, plural } from '../../shared/text/format.ts';
  import { MEMORY_TITLE } from '../../shared/text/memory-parts.ts';
  import { heapText } from '../../shared/text/memory.ts';
  import { threadCountText, threadNoun } from '../../shared/text/threads.ts';
  import Findings from '../findings/Findings.svelte';
  import MemoryBar from '../memory/MemoryBar.svelte';
  import ProfileOverview from '../profile/ProfileOverview.svelte';
  import OverTime from '../timeline/OverTime.svelte';
  import NeedsStage from '../trace/NeedsStage.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Warnings from '../trace/Warnings.svelte';
  import BiggestTypes from './BiggestTypes.svelte';
  import CrashFacts from './CrashFacts.svelte';
  import Holders from './Holders.svelte';
  import NotExamined from './NotExamined.svelte';
  import Program from './Program.svelte';
  import Sentence from './Sentence.svelte';

  interface Props {
    info: TraceInfo;
  }
  const { info }: Props = $props();
  const trace = getTrace();
  const isMemoryLast = $derived(trace.crash.value !== null || comeBeforeMemory(trace.findings.value ?? []));
</script>

{#snippet notExamined()}
  <section aria-label="Not examined">
    <h2 class="caption">Not examined</h2>
    <NotExamined gaps={info.notExamined} />
  </section>
{/snippet}

{#snippet whereMemoryIs()}
  {#if info.memory}
    <section aria-label={MEMORY_TITLE}>
      <h2 class="caption">{MEMORY_TITLE}</h2>
      <MemoryBar {info} memory={info.memory} onopen={(target) => trace.showPart(target)} />
    </section>
  {/if}
{/snippet}

{#snippet liveData({ bytes, objects }: { bytes: number; objects: number })}
  <strong>{formatBytes(bytes)}</strong> of live data in {plural(objects, 'object')}
{/snippet}

<article aria-label="Overview">
  <header>
    <h1 class="clip" title={trace.tab.file}>{baseName(trace.tab.file)}</h1>
    <p class="muted">{info.facts.join(' · ')}</p>
    <Program {info} />
    <!-- A core leads with all of its memory, of which the heap can be a small part. -->
    {#if !info.memory && (info.heap || info.threadCount > 0)}
      <p class="lead">
        {#if info.heap && info.isHeapPartial}
          {heapText(info)}
        {:else if info.threadCount > 0}
          <!-- Text often has only some of a program's threads. -->
          {info.format === 'thread-dump' ? 'The dump has' : 'The program had'}
          <strong>{threadCountText(info)}</strong>{#if info.heap}, and {@render liveData(info.heap)}{/if}.
        {:else if info.heap}
          The program had {@render liveData(info.heap)}.
        {/if}
      </p>
    {/if}
  </header>

  <CrashFacts />
  <Warnings problems={trace.mainWarnings} />
  {#if !isMemoryLast}{@render whereMemoryIs()}{/if}

  {#if info.threadCount > 0 || info.hasHeap || info.hasSamples || trace.timeline.value?.heapProfile || trace.timeline.value?.pauses || trace.findings.value?.length}
    <section aria-label="Findings">
      <h2 class="caption">Findings</h2>
      <NeedsStage stage="findings"><Findings /></NeedsStage>
    </section>
  {/if}

  {#if isMemoryLast}{@render whereMemoryIs()}{/if}
  {#if !info.hasSamples}{@render notExamined()}{/if}

  {#if info.hasHeap}
    <section aria-label="What holds the memory">
      <h2 class="caption">What holds the memory</h2>
      {#if info.memory}<p class="totals">{heapText(info)}</p>{/if}
      {#if !info.heap || trace.graphBytes > 0}<NeedsStage stage="dominators"><Holders /></NeedsStage>{/if}
    </section>
  {/if}

  {#if info.hasHeap && info.heap?.objects !== 0}
    <section aria-label="Biggest types">
      <h2 class="caption">Biggest types</h2>
      <NeedsStage stage="census"><BiggestTypes /></NeedsStage>
    </section>
  {/if}

  {#if trace.timeline.value}
    <section aria-label="Over time">
      <h2 class="caption">Over time</h2>
      <OverTime timeline={trace.timeline.value} />
    </section>
  {/if}

  {#if trace.samples.profiles.value?.length}<ProfileOverview profiles={trace.samples.profiles.value} />{/if}
  {#if info.hasSamples}{@render notExamined()}{/if}

  {#if info.threadCount > 0}
    <section aria-label="Threads by state">
      <h2 class="caption">Threads by state</h2>
      <ul>
        {#each info.states as { kind, state, stateText, count } (state)}
          <Sentence part={count} whole={info.threadCount} format={formatCount}>
            <button class="link" title={state} onclick={() => trace.showThreads(state)}>
              {plural(count, threadNoun({ kind }))}
            </button>
            {#if state !== 'Crashed'}{count === 1 ? 'was' : 'were'}{/if}
            {stateText}.
          </Sentence>
        {/each}
      </ul>
    </section>
  {/if}
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 860px);
    align-content: start;
    gap: 10px;
    padding: 20px 28px 28px;
    overflow-y: auto;
  }
  h1 {
    font-size: 19px;
    font-weight: 650;
  }
  .totals {
    padding: 4px 0;
  }
  .lead {
    margin-top: 10px;
    font-size: 14px;
  }
  article > :global(section) {
    margin-top: 12px;
  }
  article > :global(section > h2) {
    padding-bottom: 6px;
    border-bottom: 1px solid var(--line);
    margin-bottom: 4px;
  }
</style>
