<script lang="ts">
  import type { FoldedFrame } from '../../shared/contract.ts';
  import { formatBytes, plural } from '../../shared/text/format.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import { threadName } from '../../shared/text/threads.ts';
  import SourcePanel from '../source/SourcePanel.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import CallValues from '../variables/CallValues.svelte';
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

  /** The innermost frame with a line of the program's, or the one at the line that is known already. */
  async function placeOf(of: number, known?: SourceLocation | null): Promise<FoldedFrame | undefined> {
    const { rows } = await trace.source.foldedFrames({ thread: of, offset: 0, limit: FRAMES_SEARCHED });
    const own = rows.filter((frame) => frame.location && frame.category !== 'runtime');
    return known
      ? own.find(({ location: at }) => at?.file === known.file && at.line === known.line)
      : own.at(0);
  }

  const hasRetained = $derived(trace.has('dominators'));
  const answer = new Answer(async () => {
    const sized = hasRetained;
    const [{ object, ...found }, frame] = await Promise.all([
      trace.source.thread(thread),
      placeOf(thread, location),
    ]);
    const summary = sized && object !== null ? await trace.source.describe({ kind: 'object', object }) : null;
    const native = found.kind === 'native' && frame?.kind === 'native' ? frame : null;
    const [local] = await trace.source.tellingLocals([thread]);
    return {
      found,
      local,
      place: location ?? frame?.location ?? null,
      native,
      object,
      retained: summary?.retained ?? null,
    };
  });
</script>

<Answered {answer}>
  {#snippet children({ found, local, place, native, object, retained })}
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
    {#if local}
      <p class="aside">
        <span class="muted">On its stack:</span>
        <button class="link local" onclick={() => trace.inspect({ kind: 'object', object: local.object })}>
          <code>{local.text}</code>
        </button>
      </p>
    {/if}
    <SourcePanel
      location={place}
      native={found.kind === 'native'}
      lines={found.kind === 'native' && !native && object === null ? 22 : 9}
    />
    {#if trace.has('waits')}<Waits thread={found.thread} />{/if}
    {#if native}<CallValues call={{ thread: found.thread, depth: native.depth }} name={native.name} />{/if}
    {#if object !== null && hasRetained}<Locals thread={found.thread} />{/if}
  {/snippet}
</Answered>

<style>
  .local {
    text-align: start;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  .links {
    display: flex;
    gap: 14px;
    margin: -6px 0 4px;
  }
</style>
