<script lang="ts">
  import type { TreeMatches } from '../../shared/contract.ts';
  import { plural } from '../../shared/format.ts';
  import type { Answer } from '../ui/answer.svelte.ts';
  import SearchBox from '../ui/SearchBox.svelte';
  import Spinner from '../ui/Spinner.svelte';

  /** The most that a search returns. */
  const MATCH_LIMIT = 1000;

  interface Props {
    text: string;
    found: Answer<TreeMatches>;
    weight: (total: number) => string;
    selected: number | null;
    onselect: (node: number) => void;
  }
  let { text = $bindable(), found, weight, selected, onselect }: Props = $props();

  function step(by: 1 | -1): void {
    const nodes = found.loading ? [] : (found.value?.nodes ?? []);
    const index = nodes.findIndex((node) => node === selected);
    const next = nodes.at(index < 0 ? 0 : (index + by) % nodes.length);
    if (next !== undefined) onselect(next);
  }

  function summary({ nodes, total }: TreeMatches): string {
    if (nodes.length === 0) return 'No matches';
    const count = plural(nodes.length, 'match', 'matches');
    return `${nodes.length === MATCH_LIMIT ? 'At least ' : ''}${count} · ${weight(total)}`;
  }
</script>

<span class="muted clip" role="status" title="Enter selects the next match">
  {#if text && found.loading}<Spinner />{:else}{found.error ?? (found.value && summary(found.value))}{/if}
</span>
<SearchBox label="Find in the graph" bind:value={text} onenter={step} />
