<script lang="ts">
  import { baseName } from '../../shared/text/format.ts';
  import TriagePage from '../triage/TriagePage.svelte';
  import Welcome from '../welcome/Welcome.svelte';
  import Actions from './Actions.svelte';
  import type { Desktop } from './desktop.svelte.ts';
  import TabBar from './TabBar.svelte';
  import TabPage from './TabPage.svelte';

  interface Props {
    desktop: Desktop;
  }
  const { desktop }: Props = $props();

  const { tabs, activeTab } = $derived(desktop.state);
  const activeFile = $derived(tabs.find((tab) => tab.id === activeTab)?.file);
  let dropping = $state(false);

  function dragOver(event: DragEvent): void {
    event.preventDefault();
    dropping = event.dataTransfer?.types.includes('Files') ?? false;
  }

  function drop(event: DragEvent): void {
    event.preventDefault();
    dropping = false;
    desktop.openDropped([...(event.dataTransfer?.files ?? [])]);
  }
</script>

<svelte:head>
  <title>{activeFile ? `${baseName(activeFile)} – Stillframe` : 'Stillframe'}</title>
</svelte:head>
<!-- A drop is refused unless the last event before it was accepted, and that can be `dragenter`. -->
<svelte:window
  ondragenter={dragOver}
  ondragover={dragOver}
  ondragleave={() => (dropping = false)}
  ondrop={drop}
/>

{#if tabs.length > 0}
  <TabBar {desktop} />
{/if}
{#each tabs as tab (tab.id)}
  <div class="fill" role="tabpanel" aria-label={baseName(tab.file)} hidden={tab.id !== activeTab}>
    {#if tab.kind === 'triage'}
      <TriagePage {desktop} {tab} />
    {:else}
      <TabPage {desktop} {tab} />
    {/if}
  </div>
{/each}
{#if activeTab === null}
  <Welcome {desktop} />
{/if}
<Actions {desktop} />
{#if dropping}
  <div class="drop">Drop to open</div>
{/if}

<style>
  .drop {
    position: fixed;
    inset: 10px;
    z-index: 10;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--accent-wash) 88%, transparent);
    color: var(--accent);
    font-size: 18px;
    font-weight: 600;
    pointer-events: none;
  }
</style>
