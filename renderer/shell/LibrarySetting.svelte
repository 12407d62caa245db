<script lang="ts">
  import { formatBytes, plural } from '../../shared/text/format.ts';
  import type { Commands } from '../trace/trace.svelte.ts';
  import { Answer, messageOf } from '../ui/answer.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import Spinner from '../ui/Spinner.svelte';

  const GIGABYTE = 1e9;

  interface Props {
    commands: Commands;
  }
  const { commands }: Props = $props();

  let changes = $state(0);
  let running = $state(0);
  let failure = $state<string | null>(null);
  const library = new Answer(() => (void changes, commands.libraryContents()));

  async function after(change: Promise<void>): Promise<void> {
    running++;
    failure = await change.then(() => null, messageOf);
    running--;
    changes++;
  }

  function setCap({ currentTarget: field }: { currentTarget: HTMLInputElement }): void {
    if (field.reportValidity())
      void after(commands.setMaxLibraryBytes(Math.round(field.valueAsNumber * GIGABYTE)));
  }
</script>

<div class="setting">
  <h3>Library</h3>
  {#if library.value}
    {const { bytes, maxBytes, folder, entries } = $derived(library.value)}
    <p role="status">
      {formatBytes(bytes)} for {plural(entries.length, 'trace')}, in <code>{folder}</code>
    </p>
    <div class="row">
      <label>
        Keep at most
        <input
          class="control"
          type="number"
          min="0"
          max="100000"
          step="any"
          required
          value={maxBytes / GIGABYTE}
          onchange={setCap}
        />
        GB
      </label>
      <button class="control" onclick={() => after(commands.clearLibrary())}>Clear library</button>
      <span class="muted">
        {#if running > 0}<Spinner /> Removing…{:else}Notes and open traces stay.{/if}
      </span>
    </div>
  {/if}
  {#if failure ?? library.error}<Notice tone="error">{failure ?? library.error}</Notice>{/if}
</div>

<style>
  code {
    overflow-wrap: anywhere;
  }
  input {
    width: 72px;
  }
</style>
