<script lang="ts">
  import { formatBytes, plural } from '../../shared/text/format.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import { threadName } from '../../shared/text/threads.ts';
  import SourcePanel from '../source/SourcePanel.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Heading from './Heading.svelte';
  import Locals from './Locals.svelte';
  import Waits from './Waits.svelte';

  const FRAMES_SEARCHED = 100;

  interface Props {
    thread: number;
    /** Where the thread is, if that is known already. */
    location?: SourceLocation | null;
  }
  const { thread, location }: Props = $props();
  const trace = getTrace();

  async function innermostSource(of: number): Promise<SourceLocation | null> {
    const { rows } = await trace.source.frames({ thread: of, offset: 0, limit: FRAMES_SEARCHED });
    return rows.find((frame) => frame.location && frame.category !== 'runtime')?.location ?? null;
  }

  const hasRetained = $derived(trace.has('dominators'));
  const answer = new Answer(async () => {
    const sized = hasRetained;
    const [{ object, ...found }, place] = await Promise.all([
      trace.source.thread(thread),
      location ?? innermostSource(thread),
    ]);
    const summary = sized && object !== null ? await trace.source.describe({ kind: 'object', object }) : null;
    return { found, place, object, retained: summary?.retained ?? null };
  });
</script>

<Answered {answer}>
  {#snippet children({ found, place, object, retained })}
    <Heading
      title={threadName(found)}
      facts={[
        `${found.kind === 'native' ? 'native ' : ''}id ${found.id}`,
        found.stateText,
        plural(found.depth, 'frame') + (found.cutReason === null ? '' : ', cut short'),
        retained !== null && `${formatBytes(retained)} retained`,
      ]}
    />
    <p class="aside links">
      <button class="link" onclick={() => trace.showThread(found)}>Show its stack</button>
      {#if object !== null}
        <button class="link" onclick={() => trace.inspect({ kind: 'object', object })}>
          Inspect its object
        </button>
      {/if}
    </p>
    <SourcePanel location={place} native={found.kind === 'native'} lines={found.kind === 'native' ? 22 : 9} />
    {#if trace.has('waits')}<Waits thread={found.thread} />{/if}
    {#if object !== null && hasRetained}<Locals thread={found.thread} />{/if}
  {/snippet}
</Answered>

<style>
  .links {
    display: flex;
    gap: 14px;
    margin: -6px 0 4px;
  }
</style>
