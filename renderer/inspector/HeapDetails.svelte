<script lang="ts">
  import type { HeapSubject, HeapSummary, Named } from '../../shared/contract.ts';
  import { formatBytes, formatShare, plural } from '../../shared/text/format.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName } from '../ui/names.ts';
  import Heading from './Heading.svelte';
  import HeapSections from './HeapSections.svelte';
  import WholeValue from './WholeValue.svelte';

  interface Props {
    subject: HeapSubject;
    location?: SourceLocation | null;
    retainers?: Named[];
  }
  const { subject, location, retainers }: Props = $props();
  const trace = getTrace();

  let weak = $state(false);
  const hasRetained = $derived(trace.has('dominators'));
  const hasPaths = $derived(trace.has('paths'));
  const answer = new Answer(async () => {
    void hasRetained;
    void trace.sourceRevision;
    const [asked, withPath, withWeak] = [{ subject, location, retainers }, hasPaths, weak];
    const summary = await trace.source.describe(asked.subject);
    const { example, count } = summary;
    const [path, object, collection] = await Promise.all([
      withPath && example !== null ? trace.source.path({ object: example, fold: true, weak: withWeak }) : [],
      count === 1 && example !== null ? trace.source.object(example) : null,
      count === 1 && example !== null ? trace.source.collectionKind(example) : null,
    ]);
    return { ...asked, summary, path, object, collection };
  });

  function sizeFacts({ bytes, retained }: HeapSummary): string[] {
    const size = retained === null ? formatBytes(bytes) : `${formatBytes(retained)} retained`;
    return [size, `${formatShare(retained ?? bytes, trace.graphBytes)} of ${trace.graphName}`];
  }
</script>

<Answered {answer}>
  {#snippet children({ object, ...shown })}
    {const { summary } = $derived(shown)}
    <Heading
      title={shortName(summary)}
      fullTitle={summary.fullName}
      facts={[object?.id ?? plural(summary.count, 'object'), ...sizeFacts(summary)]}
    />
    {#if object?.preview}<code title="Preview">{object.preview}</code>{/if}
    {#if object}<WholeValue object={object.object} />{/if}
    {#if object?.note}<p class="aside muted">{object.note}</p>{/if}
    {#if summary.count > 0}<HeapSections {...shown} object={object?.object} bind:weak />{/if}
  {/snippet}
</Answered>

<style>
  code {
    max-height: 110px;
    margin: 0 14px 11px;
    padding: 7px 10px;
    overflow-y: auto;
    border-radius: 6px;
    background: var(--chrome);
    overflow-wrap: anywhere;
  }
</style>
