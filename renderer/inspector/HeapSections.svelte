<script lang="ts">
  import type { EntryPage, HeapSubject, HeapSummary, Named, PathStep } from '../../shared/contract.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import { deadText } from '../../shared/text/memory.ts';
  import SourcePanel from '../source/SourcePanel.svelte';
  import NeedsStage from '../trace/NeedsStage.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Section from '../ui/Section.svelte';
  import Entries from './Entries.svelte';
  import LargestObjects from './LargestObjects.svelte';
  import Path from './Path.svelte';
  import References from './References.svelte';
  import RetainerTree from './RetainerTree.svelte';
  import { sourceOf, type ShownSource } from '../../shared/source/shown-source.ts';
  import Sites from './Sites.svelte';

  interface Props {
    subject: HeapSubject;
    summary: HeapSummary;
    path: PathStep[];
    /** The only member, if there is just one. */
    object?: number;
    /** What kind of collection that is, if it is one. */
    collection: EntryPage['kind'] | null;
    location?: SourceLocation | null;
    retainers?: Named[];
    /** Paths may take weak references. */
    weak: boolean;
  }
  let {
    subject,
    summary,
    path,
    object,
    collection,
    location,
    retainers,
    weak = $bindable(),
  }: Props = $props();
  const trace = getTrace();

  const dead = $derived(deadText(summary.area));
  let allRetainers = $state(false);
  let source: ShownSource = $derived(sourceOf(summary, path, location));

  function showSourceOf({ name, location }: Named): void {
    source = location ? { location } : { location, note: `${name} has no source line.` };
  }
</script>

{#if retainers && retainers.length > 1}
  <Section label="Shared by">
    {#each retainers as retainer (retainer)}
      <button class="item" onclick={() => showSourceOf(retainer)}>
        <Name of={retainer} /><span class="push"></span><Place of={retainer} />
      </button>
    {/each}
  </Section>
{/if}

{#if object !== undefined}
  {#if collection}<Entries {object} kind={collection} />{/if}
  <Section label="Fields"><References {object} direction="fields" /></Section>
{/if}

<Section label={dead ? 'Not alive' : 'Why it is alive'} title={allRetainers ? 'All retainers' : undefined}>
  {#snippet action()}
    {#if trace.has('paths')}
      <button class="link" onclick={() => (allRetainers = !allRetainers)}>
        {allRetainers ? 'Shortest path' : 'All retainers'}
      </button>
    {/if}
  {/snippet}
  {#if dead}<p class="aside muted">{dead}</p>{/if}
  <NeedsStage stage="paths">
    {#if allRetainers}
      <RetainerTree {subject} {weak} onselect={showSourceOf} />
    {:else}
      <Path {path} onselect={showSourceOf} />
    {/if}
    <label class="aside muted"><input type="checkbox" bind:checked={weak} />Follow weak references</label>
  </NeedsStage>
</Section>

<SourcePanel {...source} lines={10} />

{#if object !== undefined && trace.has('paths')}
  <Section label="Referrers"><References {object} direction="referrers" /></Section>
{/if}

{#if summary.sites.length > 1}
  <Section label="Built at">
    <Sites sites={summary.sites} onselect={(location) => (source = { location })} />
  </Section>
{/if}

{#if summary.count > 1 && trace.has('dominators')}
  <Section label="Largest objects"><LargestObjects {subject} /></Section>
{/if}

<style>
  label {
    display: flex;
    align-items: center;
    gap: 6px;
    width: fit-content;
    padding-top: 6px;
  }
  input {
    margin: 0;
    accent-color: var(--accent);
  }
</style>
