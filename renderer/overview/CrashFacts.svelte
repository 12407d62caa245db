<!-- The bare facts of a crash. They need only the threads, so they show even if the heap cannot be read. -->
<script lang="ts">
  import { escapeControls } from '../../shared/text/controls.ts';
  import { callersDoubt, isAtInstruction } from '../../shared/text/crashes.ts';
  import { threadName } from '../../shared/text/threads.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { shortName } from '../ui/names.ts';
  import Failure from '../ui/Failure.svelte';
  import Place from '../ui/Place.svelte';

  const trace = getTrace();
  const { crash } = trace;

  $effect(() => {
    const frame = crash.value?.frame?.frame;
    if (frame !== undefined) trace.suggest('overview', { subject: { kind: 'frame', frame } });
  });
</script>

{#if crash.error !== null}
  <Failure answer={crash} />
{:else if crash.value}
  {const {
    signal,
    meaning,
    endedBy,
    faultAddress,
    exceptionType,
    panicPlace,
    message,
    whyNoMessage,
    thread,
    frame,
    isGuess,
  } = $derived(crash.value)}
  <section aria-label="Crash">
    <dl>
      <dt>Signal</dt>
      <dd>
        <code>{signal}</code>
        {#if endedBy !== null}<span class="muted">
            (a handler ran, and the process ended with {endedBy})
          </span>{/if}
      </dd>
      <dt>Cause</dt>
      <dd>{meaning.charAt(0).toUpperCase()}{meaning.slice(1)}</dd>
      {#if exceptionType !== null}
        <dt>Exception</dt>
        <dd><code>{exceptionType}</code></dd>
      {/if}
      {#if panicPlace}
        <dt>Panicked at</dt>
        <dd><code>{panicPlace.file}:{panicPlace.line}</code></dd>
      {/if}
      {#if message !== null}
        <dt>Message</dt>
        <dd>
          <code class="message">
            {#each message.split('\n') as line, at (at)}<span>{escapeControls(line)}</span>{/each}
          </code>
        </dd>
      {:else if whyNoMessage !== null}
        <dt>Message</dt>
        <dd class="muted">{whyNoMessage}</dd>
      {/if}
      {#if faultAddress !== null}
        <dt>{isAtInstruction(crash.value) ? 'Instruction at' : 'Fault address'}</dt>
        <dd><code>{faultAddress}</code></dd>
      {/if}
      {#if thread}
        <dt>Thread</dt>
        <dd><button class="link" onclick={() => trace.showThread(thread)}>{threadName(thread)}</button></dd>
      {/if}
      {#if frame}
        <dt>Frame</dt>
        <dd>
          <button onclick={() => trace.inspect({ kind: 'frame', frame: frame.frame })}>
            <code>{shortName(frame)}</code>
            <Place of={{ location: frame.location }} />
          </button>
          {#if isGuess}<span class="muted">(a guess)</span>{/if}
          {#if callersDoubt(crash.value)}<p class="muted">{callersDoubt(crash.value)}</p>{/if}
        </dd>
      {/if}
    </dl>
  </section>
{/if}

<style>
  section {
    padding: 10px 14px;
    border: 1px solid var(--error-line);
    border-radius: 8px;
    background: var(--error-wash);
  }
  .message {
    display: grid;
    max-height: 12lh;
    overflow-y: auto;
    white-space: pre-wrap;
    user-select: text;
  }
</style>
