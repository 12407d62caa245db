<script lang="ts">
  import { formatBytes, formatShare, plural } from '../../shared/text/format.ts';
  import { censusKey } from '../memory/census-key.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName } from '../ui/names.ts';
  import BuiltAt from './BuiltAt.svelte';
  import Sentence from './Sentence.svelte';

  const TYPES_SHOWN = 5;
  const trace = getTrace();

  const hasOutside = $derived(trace.graphBytes > trace.heapBytes);
  const types = new Answer(() =>
    trace.source.census({ by: 'type', sort: 'bytes', offset: 0, limit: TYPES_SHOWN }),
  );
</script>

<Answered answer={types}>
  {#snippet children({ rows })}
    <ul>
      {#each rows as row (row)}
        <Sentence part={row.bytes} whole={trace.heapBytes} format={formatBytes}>
          <button class="link" title={row.fullName} onclick={() => trace.showMemory('type', censusKey(row))}>
            {shortName(row)}
          </button>
          takes {formatShare(row.bytes, trace.heapBytes)}{hasOutside ? ' of the live heap' : ''} in {plural(
            row.count,
            'object',
          )}<BuiltAt of={row} />.
        </Sentence>
      {/each}
    </ul>
  {/snippet}
</Answered>
