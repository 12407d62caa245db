<script lang="ts">
  import type { HeapObject, HeapSubject, HeapSummary, Named, PathStep } from '../../shared/contract.ts';
  import SourcePanel from '../source/SourcePanel.svelte';
  import NeedsStage from '../trace/NeedsStage.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Section from '../ui/Section.svelte';
  import LargestObjects from './LargestObjects.svelte';
  import Path from './Path.svelte';
  import RetainerTree from './RetainerTree.svelte';
  import { sourceOf, type ShownSource } from './shown-source.ts';
  import Sites from './Sites.svelte';

  interface Props {
    subject: HeapSubject;
    summary: HeapSummary;
    path: PathStep[];
    onopen: (object: HeapObject) => void;
  }
  const { subject, summary, path, onopen }: Props = $props();
  const trace = getTrace();

  let allRetainers = $state(false);
  let source: ShownSource = $derived(sourceOf(summary, path));

  function showSourceOf({ name, location }: Named): void {
    source = location ? { location } : { location, note: `${name} has no source line.` };
  }
</script>

<Section label="Why it is alive" title={allRetainers ? 'All retainers' : undefined}>
  {#snippet action()}
    {#if trace.has('paths')}
      <button class="link" onclick={() => (allRetainers = !allRetainers)}>
        {allRetainers ? 'Shortest path' : 'All retainers'}
      </button>
    {/if}
  {/snippet}
  <NeedsStage stage="paths">
    {#if allRetainers}
      <RetainerTree {subject} onselect={showSourceOf} />
    {:else}
      <Path {path} onselect={showSourceOf} />
    {/if}
  </NeedsStage>
</Section>

<SourcePanel {...source} lines={10} />

{#if summary.sites.length > 1}
  <Section label="Built at">
    <Sites sites={summary.sites} onselect={(location) => (source = { location })} />
  </Section>
{/if}

{#if summary.count > 1 && trace.has('dominators')}
  <Section label="Largest objects"><LargestObjects {subject} {onopen} /></Section>
{/if}
