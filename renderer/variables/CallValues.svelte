<!-- The variables, registers and instructions of one native call, and any global or memory that is asked for. -->
<script lang="ts">
  import type { Call } from '../../shared/contract.ts';
  import { isAddress } from '../../shared/text/variables.ts';
  import Section from '../ui/Section.svelte';
  import Machine from './Machine.svelte';
  import MemoryLines from './MemoryLines.svelte';
  import VariableTree from './VariableTree.svelte';

  interface Props {
    call: Call;
    /** Of its function, where the heading does not say. */
    name?: string;
  }
  const { call, name }: Props = $props();

  let typed = $state('');
  let asked = $state('');

  function ask(text: string): void {
    asked = typed = text.trim();
  }
</script>

<Section label="Variables" title={name ? `Variables of ${name}` : 'Variables'}>
  <VariableTree label="Variables" {call} onaddress={ask} />
</Section>
<Section label="Globals and memory">
  <form
    class="aside"
    onsubmit={(event) => {
      event.preventDefault();
      ask(typed);
    }}
  >
    <input
      class="control"
      type="search"
      aria-label="Variable or address"
      placeholder="A name, order->lines[2] or 0x7ffc…, then Enter"
      spellcheck="false"
      bind:value={typed}
    />
  </form>
  {#if isAddress(asked)}
    <MemoryLines address={asked} />
  {:else if asked}
    <VariableTree label="Value" {call} expression={asked} onaddress={ask} />
  {/if}
</Section>
<Machine {call} onaddress={ask} />

<style>
  input {
    width: 100%;
  }
</style>
