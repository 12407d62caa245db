<script lang="ts">
  import type { Named } from '../../shared/contract.ts';
  import { formatBytes, plural } from '../../shared/format.ts';
  import SourcePanel from '../source/SourcePanel.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { threadName } from '../ui/names.ts';
  import Heading from './Heading.svelte';

  interface Props {
    thread: number;
    /** The frame that says where the thread is. */
    place: Named | null;
  }
  const { thread, place }: Props = $props();
  const trace = getTrace();

  const hasRetained = $derived(trace.has('dominators'));
  const answer = new Answer(async () => {
    const [location, sized] = [place?.location ?? null, hasRetained];
    const { object, ...found } = await trace.source.thread(thread);
    const summary = sized && object !== null ? await trace.source.describe({ kind: 'object', object }) : null;
    return { found, location, retained: summary?.retained ?? null };
  });
</script>

<Answered {answer}>
  {#snippet children({ found, location, retained })}
    <Heading
      title={threadName(found)}
      facts={[
        `id ${found.id}`,
        found.stateText,
        plural(found.depth, 'frame') + (found.cutReason === null ? '' : ', cut short'),
        retained !== null && `${formatBytes(retained)} retained`,
      ]}
    />
    <SourcePanel {location} lines={22} />
  {/snippet}
</Answered>
