<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { baseName } from '../../shared/text/format.ts';
  import { chooseWithArrows } from '../ui/arrow-keys.ts';
  import Spinner from '../ui/Spinner.svelte';
  import CompareMenu from './CompareMenu.svelte';
  import type { Desktop } from './desktop.svelte.ts';
  import Finder from './Finder.svelte';
  import { tabTitle } from './tab-title.ts';

  interface Props {
    desktop: Desktop;
  }
  const { desktop }: Props = $props();
  const { tabs, activeTab } = $derived(desktop.state);
  const trace = $derived(desktop.activeTrace);
</script>

<header class="toolbar">
  <div role="tablist" aria-label="Open traces" tabindex="-1" onkeydown={chooseWithArrows}>
    {#each tabs as { id, file, activity } (id)}
      <div class={['tab', { active: id === activeTab }]} role="presentation">
        {#if activity.kind === 'analysing'}
          <Spinner />
        {:else if activity.kind === 'failed'}
          <CircleAlert size={13} color="var(--error)" />
        {/if}
        <button
          class="clip"
          role="tab"
          aria-selected={id === activeTab}
          aria-keyshortcuts="Delete"
          tabindex={id === (activeTab ?? tabs[0].id) ? 0 : -1}
          title={file}
          onkeydown={({ key }) => key === 'Delete' && desktop.commands.close(id)}
          onclick={() => desktop.commands.activate(id)}
          onauxclick={({ button }) => button === 1 && desktop.commands.close(id)}
        >
          {tabTitle(file, tabs)}
        </button>
        <!-- For the pointer only: a list of tabs may hold nothing but tabs. -->
        <button
          class="icon-button"
          aria-hidden="true"
          tabindex="-1"
          title="Close {baseName(file)}"
          onclick={() => desktop.commands.close(id)}
        >
          <X size={13} />
        </button>
      </div>
    {/each}
  </div>
  <button
    class="icon-button"
    aria-label="New tab"
    title="New tab"
    onclick={() => desktop.commands.activate(null)}
  >
    <Plus size={15} />
  </button>
  {#if trace}
    {#key trace}
      <Finder {trace} />
      {#if trace.info.value?.hasHeap || trace.info.value?.hasSamples}<CompareMenu {desktop} {trace} />{/if}
      <button class="control primary" disabled={!trace.has('findings')} onclick={() => (trace.sharing = {})}>
        Share…
      </button>
    {/key}
  {/if}
</header>

<style>
  header {
    padding-inline: 10px;
    background: var(--chrome);
  }
  [role='tablist'] {
    /* Long names give way before short ones do. */
    display: grid;
    grid-auto-columns: minmax(64px, max-content);
    grid-auto-flow: column;
    gap: 4px;
    min-width: 0;
  }
  .tab {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    max-width: 240px;
    height: 30px;
    padding: 0 4px 0 12px;
    border: 1px solid transparent;
    border-radius: 7px;
    color: var(--muted);
  }
  .tab:hover {
    background: var(--hover);
  }
  .tab.active {
    border-color: var(--line);
    background: var(--raised);
    color: var(--text);
    font-weight: 600;
  }
  [role='tab'] {
    height: 100%;
    outline: none;
  }
  .tab:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
</style>
