<script lang="ts">
  import type { Problem } from '../../shared/problems.ts';
  import Notice from '../ui/Notice.svelte';
  import RemedyButton from './RemedyButton.svelte';
  import { getTrace } from './trace.svelte.ts';

  interface Props {
    problems: Problem[];
  }
  const { problems }: Props = $props();
  const trace = getTrace();
</script>

{#each problems as problem, index (index)}
  <Notice>
    {problem.message}
    {#snippet actions()}
      <RemedyButton {problem} onlocate={(remedy) => trace.commands.locate(trace.tab.id, remedy)} />
    {/snippet}
  </Notice>
{/each}
