<script lang="ts">
  import type { Problem } from '../../shared/input/problems.ts';
  import Notice from '../ui/Notice.svelte';
  import RemedyButton from './RemedyButton.svelte';
  import { getTrace } from './trace.svelte.ts';

  /** Broken after a hyphen, it would read as two. */
  const FLAG = /(?<=^|[ (])(--?[a-z][\w-]{0,40})/i;

  interface Props {
    problems: Problem[];
  }
  const { problems }: Props = $props();
  const trace = getTrace();
</script>

{#each problems as problem, index (index)}
  <Notice>
    {#each problem.message.split(FLAG) as part, at (at)}<span class={{ flag: at % 2 === 1 }}>
        {part}
      </span>{/each}
    {#snippet actions()}
      <RemedyButton {problem} onlocate={(remedy) => trace.commands.locate(trace.tab.id, remedy)} />
    {/snippet}
  </Notice>
{/each}

<style>
  .flag {
    white-space: nowrap;
  }
</style>
