<!-- The tab of a folder of dumps. -->
<script lang="ts">
  import type { TriageTabState } from '../../shared/desktop/commands.ts';
  import { baseName } from '../../shared/text/format.ts';
  import Located from '../modules/Located.svelte';
  import Activity from '../shell/Activity.svelte';
  import type { Desktop } from '../shell/desktop.svelte.ts';
  import Groups from './Groups.svelte';

  interface Props {
    desktop: Desktop;
    tab: TriageTabState;
  }
  const { desktop, tab }: Props = $props();
  const { commands } = $derived(desktop);
  const id = $derived(tab.id);
  const isDone = $derived(tab.activity.kind === 'done');
  const answer = $derived(isDone ? commands.triage(id) : null);
</script>

<main class="fill">
  <div class="sheet">
    <header>
      <div class="fill">
        <h1 class="clip">{baseName(tab.file)}</h1>
        <p class="muted">{tab.file}</p>
      </div>
      {#if isDone}<button class="control" onclick={() => commands.resume(id)}>Read again</button>{/if}
    </header>
    <Activity
      activity={tab.activity}
      resumeTitle="Start again"
      oncancel={() => commands.cancel(id)}
      onresume={() => commands.resume(id)}
      onlocate={(remedy) => commands.locate(id, remedy)}
    />
    <Located {tab} forget={commands.forgetLocated} />
    {#await answer then triage}
      {#if triage}
        <Groups
          {triage}
          onopen={(file) => commands.openTriaged(id, file)}
          onlocate={(remedy) => commands.locate(id, remedy)}
        />
      {/if}
    {/await}
  </div>
</main>

<style>
  main {
    overflow-y: auto;
  }
  .sheet {
    width: min(860px, 92%);
    margin: 0 auto;
    padding: 28px 0;
  }
  header {
    display: flex;
    align-items: center;
    gap: 16px;
    margin-bottom: 16px;
  }
  h1 {
    font-size: 18px;
    font-weight: 600;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
