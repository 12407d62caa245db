<script lang="ts">
  import type { FlameBox } from '../../shared/contract.ts';
  import { isDeadArea } from '../../shared/contract/memory.ts';
  import { formatBytes, formatShare } from '../../shared/text/format.ts';
  import { heaviestWay, heaviestStep, TOP_OF_TREE, topHolders } from '../flame/heaviest.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName, times } from '../ui/names.ts';
  import BuiltAt from './BuiltAt.svelte';
  import Sentence from './Sentence.svelte';

  const HOLDERS_SHOWN = 3;
  const SMALLEST_SHARE = 0.02;
  const trace = getTrace();

  const ways = new Answer(async () => {
    const tree = { kind: 'retained', bottomUp: false } as const;
    const { boxes } = await trace.source.flame({ tree, ...TOP_OF_TREE });
    const holders = topHolders(boxes)
      .filter(({ total }) => total >= SMALLEST_SHARE * boxes[0].total)
      .slice(0, HOLDERS_SHOWN);
    return holders.map((holder) => heaviestWay(boxes, holder));
  });

  /** Those that only gather dead blocks, and so hold nothing. */
  const deadHolders = new Answer(async () => {
    const holders = (ways.value ?? []).map(([{ node }]) => node);
    const summaries = await Promise.all(
      holders.map((group) => trace.source.describe({ kind: 'group', group })),
    );
    return holders.filter((_, at) => isDeadArea(summaries[at].area));
  });

  $effect(() => {
    const way = ways.value?.at(0);
    const named = way && heaviestStep(way);
    if (named && trace.findings.value?.length === 0)
      trace.suggest('overview', { subject: named.subject, named });
  });
</script>

{#snippet link(box: FlameBox)}
  <button class="link" title={box.fullName} onclick={() => trace.showMemory('retained', box.node)}>
    {shortName(box)}{times(box.count)}
  </button>
{/snippet}

<Answered answer={ways}>
  {#snippet children(found)}
    <ul>
      {#each found as way (way[0].node)}
        {const [holder] = $derived(way)}
        {const last = $derived(heaviestStep(way))}
        <Sentence part={holder.total} whole={trace.graphBytes} format={formatBytes}>
          {@render link(holder)}
          {deadHolders.value?.includes(holder.node) ? 'take' : 'holds'}
          <strong>{formatShare(holder.total, trace.graphBytes)}</strong>
          of {trace.graphName}{#if last !== holder}.
            {@render link(last)} takes {formatShare(last.total, holder.total)} of that{/if}<BuiltAt
            of={last}
          />.
          {#if way.length > 1}
            <span class="muted clip way">
              {way.map((box) => shortName(box) + times(box.count)).join(' › ')}
            </span>
          {/if}
        </Sentence>
      {:else}
        <li class="placeholder">No one holder keeps a large part of {trace.graphName}.</li>
      {/each}
    </ul>
  {/snippet}
</Answered>

<style>
  .way {
    display: block;
    font-size: 12px;
  }
</style>
