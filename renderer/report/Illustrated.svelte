<!-- Why something is alive, and its source. -->
<script lang="ts">
  import type { Illustration } from '../../shared/exports/report.ts';
  import Excerpt from '../notes/Excerpt.svelte';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';

  const { path, isDead, excerpt }: Illustration = $props();
</script>

{#if path.length > 1}
  <details open={path.length <= 12}>
    <summary>
      {isDead ? 'Where it is among the blocks that are not alive' : 'Why it is alive, from the root down'}
    </summary>
    <ol aria-label="Retainer path">
      {#each path as step, at (at)}
        <li>
          <Name of={step} repeat={step.repeat} note={at > 0 ? step.edge : undefined} /><span class="push"
          ></span><Place of={{ location: step.location }} />
        </li>
      {/each}
    </ol>
  </details>
{/if}
{#if excerpt}<Excerpt {excerpt} />{/if}

<style>
  summary {
    color: var(--muted);
    cursor: pointer;
  }
  ol {
    margin: 4px 0 0 4px;
    padding-inline-start: 12px;
    border-inline-start: 2px solid var(--line);
  }
  li {
    display: flex;
    gap: 8px;
    line-height: 22px;
  }
</style>
