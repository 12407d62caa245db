<script lang="ts">
  import type { Call } from '../../shared/contract.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import SourcePanel from '../source/SourcePanel.svelte';
  import { methodText } from '../threads/frame-text.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { APPROXIMATE_HINT, shortName } from '../ui/names.ts';
  import CallValues from '../variables/CallValues.svelte';
  import FunctionDetails from './FunctionDetails.svelte';
  import Heading from './Heading.svelte';
  import Locals from './Locals.svelte';

  interface Props {
    frame: number;
    /** Without it, the call is known only if one thread has the frame, or the crashed one does. */
    call?: Call;
    /** The line of a profile's function that was asked for. */
    location?: SourceLocation | null;
  }
  const { frame, call, location }: Props = $props();
  const trace = getTrace();
  const hasCensus = $derived(trace.has('census') && Boolean(trace.info.value?.heap));
  const answer = new Answer(async () => {
    const hasLocals = hasCensus;
    const [found, own] = await Promise.all([
      trace.source.frame(frame),
      call ?? trace.source.callAt({ frame }),
    ]);
    return {
      found,
      own: found.kind === 'native' ? own : null,
      thread: found.kind !== 'native' && hasLocals ? own?.thread : undefined,
    };
  });
</script>

<Answered {answer}>
  {#snippet children({ found, own, thread })}
    {#if trace.info.value?.hasSamples}<FunctionDetails {found} {location} />{:else}
      <Heading
        title={shortName(found)}
        fullTitle={found.fullName}
        facts={[
          found.module,
          found.type,
          found.address,
          found.inlined && 'inlined',
          found.approximate && APPROXIMATE_HINT,
        ]}
      />
      {#if found.kind === 'native'}
        {#if found.fullName !== found.name}<p class="aside"><code>{found.fullName}</code></p>{/if}
        <p class="aside muted">This frame was found {methodText(found)}.</p>
      {/if}
      {#each found.details ?? [] as detail, at (at)}<p class="aside"><code>{detail}</code></p>{/each}
      <SourcePanel
        location={found.location}
        native={found.kind === 'native'}
        lines={own || thread !== undefined ? 9 : 22}
      />
      {#if own}<CallValues call={own} />{/if}
      {#if thread !== undefined}<Locals {thread} frame={found} />{/if}
    {/if}
  {/snippet}
</Answered>
