<script lang="ts">
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';

  const LINES = 8;
  /** Of a line's hex, and of its text: the inspector has room for half of one. */
  const HALF = { hex: 24, text: 8 };

  interface Props {
    address: string;
  }
  const { address }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(async () => {
    const { rows, note } = await trace.source.memoryAt({ address, lines: LINES });
    const halves = rows.flatMap(({ address: start, hex, text }) => [
      { start, hex: hex.slice(0, HALF.hex - 1), text: text.slice(0, HALF.text) },
      { start: '', hex: hex.slice(HALF.hex), text: text.slice(HALF.text) },
    ]);
    return { halves, note };
  });
</script>

<Answered {answer}>
  {#snippet children({ halves, note })}
    {#if note !== null}<p class="aside muted">{note}</p>{/if}
    <div class="aside" role="group" aria-label="Memory">
      {#each halves as { start, hex, text }, at (at)}
        <code class="muted">{start}</code><code>{hex}</code><code class="muted">{text}</code>
      {/each}
    </div>
  {/snippet}
</Answered>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(3, max-content);
    column-gap: 10px;
    white-space: pre;
  }
</style>
