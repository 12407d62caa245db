<script lang="ts">
  import type { Problem, Remedy } from '../../shared/input/problems.ts';

  const TITLES: Record<Remedy, string> = {
    'locate-executable': 'Locate executable…',
    'locate-eventlog': 'Attach another…',
    'locate-libraries': 'Locate libraries…',
    'next-dump': 'Show the next',
    'first-dump': 'Show the first',
  };

  interface Props {
    problem: Problem;
    onlocate: (remedy: Remedy) => unknown;
  }
  const { problem, onlocate }: Props = $props();
  const { remedy } = $derived(problem);
</script>

{#if remedy}
  <button class="control primary" onclick={() => onlocate(remedy)}>{TITLES[remedy]}</button>
{/if}
