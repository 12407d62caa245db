<script lang="ts">
  import type { TabState } from '../../shared/desktop/commands.ts';
  import { baseName } from '../../shared/text/format.ts';
  import Located from '../modules/Located.svelte';
  import { newNavigation } from '../trace/navigation.svelte.ts';
  import Activity from './Activity.svelte';
  import type { Connection } from './connection.svelte.ts';
  import type { Desktop } from './desktop.svelte.ts';

  interface Props {
    desktop: Desktop;
    tab: TabState;
  }
  const { desktop, tab }: Props = $props();

  const { id, connection } = $derived(tab);
  let line = $state.raw<Connection>();

  let TraceView = $state.raw<typeof import('../trace/TraceView.svelte').default>();
  void import('../trace/TraceView.svelte').then((loaded) => (TraceView = loaded.default));

  const navigation = newNavigation();
  const comparisonId = $derived(tab.comparison?.id);

  $effect(() => {
    if (comparisonId !== undefined) navigation.view = 'growth';
  });

  $effect(() => {
    if (connection === null) return;
    const opened = desktop.connect(id, connection);
    line = opened;
    return () => {
      line = undefined;
      opened.close();
    };
  });
</script>

{#snippet status()}
  <Activity
    activity={tab.activity}
    partlyUsable={tab.stages.length > 0}
    oncancel={() => desktop.commands.cancel(id)}
    onresume={() => desktop.commands.resume(id)}
    ondetach={() => desktop.commands.detachEventlog(id)}
    onlocate={(remedy) => desktop.commands.locate(id, remedy)}
  />
{/snippet}

{#if line && TraceView}
  {#key line}
    <TraceView {line} {tab} {desktop} {navigation}>
      {#snippet activity()}
        {#if tab.activity.kind !== 'done'}
          <div class="banner">{@render status()}</div>
        {/if}
      {/snippet}
    </TraceView>
  {/key}
{:else}
  <main>
    <h1 class="clip">{baseName(tab.file)}</h1>
    <p class="muted">{tab.file}</p>
    {@render status()}
    {#if tab.activity.kind === 'failed'}<Located {tab} forget={desktop.commands.forgetLocated} />{/if}
  </main>
{/if}

<style>
  .banner {
    padding: 10px 14px;
    border-top: 1px solid var(--line);
  }
  main {
    width: min(620px, 90%);
    margin: 24vh auto 0;
  }
  h1 {
    font-size: 18px;
    font-weight: 600;
  }
  p {
    margin: 2px 0 20px;
    overflow-wrap: anywhere;
  }
</style>
