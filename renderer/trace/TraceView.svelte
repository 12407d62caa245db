<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { TraceSource } from '../../shared/contract.ts';
  import type { TabState } from '../../shared/desktop.ts';
  import Inspector from '../inspector/Inspector.svelte';
  import Memory from '../memory/Memory.svelte';
  import Overview from '../overview/Overview.svelte';
  import Threads from '../threads/Threads.svelte';
  import Answered from '../ui/Answered.svelte';
  import Kept from '../ui/Kept.svelte';
  import Split from '../ui/Split.svelte';
  import Rail from './Rail.svelte';
  import StatusBar from './StatusBar.svelte';
  import { setTrace, Trace, type Commands } from './trace.svelte.ts';

  interface Props {
    /** Fixed for the life of the component. */
    source: TraceSource;
    commands: Commands;
    tab: TabState;
    activity: Snippet;
  }
  const { source, commands, tab, activity }: Props = $props();

  // svelte-ignore state_referenced_locally
  const trace = setTrace(new Trace(source, commands, () => tab));
</script>

<Answered answer={trace.info}>
  {#snippet children(info)}
    <div class="body">
      <Rail {info} />
      <Split label="Inspector width" direction="horizontal" firstPercent={66}>
        {#snippet first()}
          <main class="fill">
            <Kept shown={trace.view === 'overview'}><Overview {info} /></Kept>
            <Kept shown={trace.view === 'threads'}><Threads {info} /></Kept>
            <Kept shown={trace.view === 'memory'}><Memory /></Kept>
          </main>
        {/snippet}
        {#snippet second()}<Inspector />{/snippet}
      </Split>
    </div>
  {/snippet}
</Answered>
{@render activity()}
{#if trace.info.value}<StatusBar info={trace.info.value} />{/if}

<style>
  .body {
    display: flex;
    flex: 1;
    min-height: 0;
  }
</style>
