<script lang="ts">
  import { formatCount, plural } from '../../shared/text/format.ts';
  import Spinner from '../ui/Spinner.svelte';
  import type { ValueSearch } from './value-search.svelte.ts';

  interface Props {
    search: ValueSearch;
  }
  const { search }: Props = $props();
  const { fraction = 0, total = 0, hits = [], notes = [] } = $derived({ ...search.found });
  const percent = $derived(`${Math.floor(fraction * 100)}%`);
  const count = $derived(
    `${plural(total, 'value')} found${total > hits.length ? `; these ${formatCount(hits.length)} retain most` : ''}.`,
  );
</script>

<div class="muted" role="status">
  <p>
    {#if search.error}{search.error}
    {:else if search.status === 'running'}
      <Spinner />Searching values… {percent}
      <button class="link push" title="Esc" onclick={() => search.cancel()}>Cancel</button>
    {:else if search.status === 'cancelled'}Cancelled at {percent}, with {count}
    {:else if total > 0}{count}
    {:else}No value with that text was found. Case matters.{/if}
  </p>
  {#each notes as note (note)}<p>{note}</p>{/each}
</div>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 5px 14px;
    font-size: 12px;
  }
</style>
