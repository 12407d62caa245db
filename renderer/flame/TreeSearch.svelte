<script lang="ts">
  import type { TreeMatches } from '../../shared/contract.ts';
  import { formatCount, plural } from '../../shared/text/format.ts';
  import type { Answer } from '../ui/answer.svelte.ts';
  import SearchBox from '../ui/SearchBox.svelte';
  import Spinner from '../ui/Spinner.svelte';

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

  function summary({ nodes, count, isPartial, total }: TreeMatches): string {
    if (count === 0 && total === 0) return 'No matches';
    const place = nodes.findIndex((node) => node === selected) + 1;
    const matches = `${isPartial ? 'at least ' : ''}${plural(count, 'match', 'matches')}`;
    const stepped =
      nodes.length < count ? `the heaviest ${formatCount(nodes.length)} of ${matches}` : matches;
    const text = `${place > 0 ? `${formatCount(place)} of ` : ''}${stepped} · ${weight(total)}`;
    return text[0].toUpperCase() + text.slice(1);
  }

  const status = $derived(found.error ?? (found.value && summary(found.value)));
</script>

<span
  class="muted clip"
  role="status"
  title="{status}&#10;Enter selects the next match, and Shift+Enter the one before."
>
  {#if text && found.loading}<Spinner />{:else}{status}{/if}
</span>
<SearchBox label="Find in the graph" bind:value={text} onenter={step} />
