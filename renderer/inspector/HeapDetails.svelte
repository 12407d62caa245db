<script lang="ts">
  import type { HeapObject, HeapSubject, HeapSummary } from '../../shared/contract.ts';
  import { formatBytes, formatShare, plural } from '../../shared/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName } from '../ui/names.ts';
  import Heading from './Heading.svelte';
  import HeapSections from './HeapSections.svelte';

  interface Props {
    subject: HeapSubject;
  }
  const { subject }: Props = $props();
  const trace = getTrace();

  /** One of the selection's objects that the user went into. A new selection leaves it. */
  let member = $derived<HeapObject | null>((void subject, null));

  const hasRetained = $derived(trace.has('dominators'));
  const hasPaths = $derived(trace.has('paths'));
  const answer = new Answer(async () => {
    void hasRetained;
    const [id, withPath] = [member?.id ?? null, hasPaths];
    const shown: HeapSubject = member ? { kind: 'object', object: member.object } : subject;
    const summary = await trace.source.describe(shown);
    const object = withPath ? summary.example : null;
    return {
      shown,
      id,
      summary,
      path: object === null ? [] : await trace.source.path({ object, fold: true }),
    };
  });

  function sizeFacts({ bytes, retained }: HeapSummary): string[] {
    const size = retained === null ? formatBytes(bytes) : `${formatBytes(retained)} retained`;
    return [size, `${formatShare(retained ?? bytes, trace.heapBytes)} of the heap`];
  }
</script>

{#if member}
  <button class="link back" onclick={() => (member = null)}>‹ Back to the selection</button>
{/if}
<Answered {answer}>
  {#snippet children({ shown, id, summary, path })}
    <Heading
      title={shortName(summary)}
      fullTitle={summary.fullName}
      facts={[id ?? plural(summary.count, 'object'), ...sizeFacts(summary)]}
    />
    {#if summary.count > 0}
      <HeapSections subject={shown} {summary} {path} onopen={(object) => (member = object)} />
    {/if}
  {/snippet}
</Answered>

<style>
  .back {
    margin: 10px 14px -6px;
    font-size: 12px;
  }
</style>
