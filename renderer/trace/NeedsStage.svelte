<!-- Shows its content once a stage of the analysis is stored, and until then says what is awaited. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Stage } from '../../shared/input/ingest.ts';
  import { getTrace } from './trace.svelte.ts';

  const RESULTS = {
    census: 'Heap figures',
    dominators: 'Retained sizes',
    paths: 'Paths from the roots',
    findings: 'Findings',
    sets: 'Retainer sets',
  } satisfies Partial<Record<Stage, string>>;

  interface Props {
    stage: keyof typeof RESULTS;
    children: Snippet;
  }
  const { stage, children }: Props = $props();
  const trace = getTrace();
  const coming = $derived(trace.tab.activity.kind === 'analysing' || trace.tab.stages.includes(stage));
</script>

{#if trace.has(stage)}
  {@render children()}
{:else}
  <p class="placeholder">
    {RESULTS[stage]}
    {coming ? 'are still being worked out.' : 'are missing, because the analysis did not finish.'}
  </p>
{/if}
