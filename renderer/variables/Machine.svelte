<script lang="ts">
  import type { Call } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Section from '../ui/Section.svelte';

  interface Props {
    call: Call;
    onaddress: (address: string) => void;
  }
  const { call, onaddress }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(() => trace.source.machineState({ ...call }));
</script>

<Answered {answer}>
  {#snippet children({ instructions, registers })}
    {#if instructions.length > 0}
      <Section label="Instructions">
        <div class="aside instructions">
          {#each instructions as { address, text, isCurrent } (address)}
            <code>{isCurrent ? '→' : ''}</code>
            <code class="muted">{address}</code>
            <code class={['clip', { current: isCurrent }]} title={text}>{text}</code>
          {/each}
        </div>
      </Section>
    {/if}
    {#if registers.length > 0}
      <Section label="Registers">
        <div class="aside registers">
          {#each registers as { name, value } (name)}
            <span>
              <code class="muted">{name}</code>
              <button class="link" title="Show the memory there" onclick={() => onaddress(value)}>
                <code>{value}</code>
              </button>
            </span>
          {/each}
        </div>
      </Section>
    {/if}
  {/snippet}
</Answered>

<style>
  .instructions {
    display: grid;
    grid-template-columns: 1em max-content minmax(0, 1fr);
    column-gap: 8px;
  }
  .current {
    font-weight: 700;
  }
  .registers {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(175px, 1fr));
    row-gap: 6px;
  }
  .registers .muted {
    display: inline-block;
    width: 3ch;
  }
</style>
