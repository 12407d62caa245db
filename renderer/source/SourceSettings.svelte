<!-- A link that opens the trace's source folders and path mappings. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { plural } from '../../shared/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';

  interface Props {
    title: string;
    /** What a new mapping starts from. */
    suggestion?: string;
  }
  const { title, suggestion = '' }: Props = $props();
  const trace = getTrace();
  const { commands } = trace;
  const { id, folders, mappings, choiceCount } = $derived(trace.tab);

  let dialog: HTMLDialogElement;
  let from = $derived(suggestion);

  /** Left open in a hidden tab, it would block the window unseen. */
  function closeIfHidden(width: number): void {
    if (width === 0) dialog.close();
  }

  async function addMapping(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await commands.addMapping(id, from.trim());
  }
</script>

{#snippet removable(text: string, remove: () => unknown)}
  <div class="row">
    <code>{text}</code>
    <button class="icon-button push" aria-label="Remove {text}" onclick={remove}><X size={13} /></button>
  </div>
{/snippet}

<button class="link" onclick={() => dialog.showModal()}>{title}</button>
<dialog bind:this={dialog} aria-label="Source settings" closedby="any" bind:offsetWidth={null, closeIfHidden}>
  <h2>Source for this trace</h2>

  <h3 class="caption">Folders</h3>
  <p class="muted">Source is read only from beside the dump, and from folders that you add.</p>
  {#each folders as folder (folder)}
    {@render removable(folder, () => commands.removeSourceFolder(id, folder))}
  {/each}
  <button class="control" onclick={() => commands.addSourceFolder(id)}>Add source folder…</button>

  <h3 class="caption">Path mappings</h3>
  <p class="muted">Send a package, or the start of a recorded path, to a folder on this machine.</p>
  {#each mappings as mapping (mapping.from)}
    {@render removable(`${mapping.from} → ${mapping.to}`, () => commands.removeMapping(id, mapping.from))}
  {/each}
  <form class="row" onsubmit={addMapping}>
    <input
      class="control"
      aria-label="Package or start of a path"
      placeholder="containers, or /build/server"
      required
      pattern=".*\S.*"
      bind:value={from}
    />
    <button class="control">Map to folder…</button>
  </form>

  <div class="row end">
    {#if choiceCount > 0}
      <button class="link" onclick={() => commands.forgetSourceChoices(id)}>
        Forget {plural(choiceCount, 'chosen file')}
      </button>
    {/if}
    <button class="control primary push" onclick={() => dialog.close()}>Done</button>
  </div>
</dialog>

<style>
  dialog {
    width: 540px;
    padding: 18px 20px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--page);
    box-shadow: 0 12px 40px #0003;
    color: var(--text);
    font-size: 13px;
  }
  dialog::backdrop {
    background: #0004;
  }
  h2 {
    font-size: 15px;
  }
  h3 {
    margin: 18px 0 2px;
  }
  p {
    margin-bottom: 8px;
  }
  .row {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-bottom: 6px;
    overflow-wrap: anywhere;
  }
  .end {
    margin: 18px 0 0;
  }
  input {
    flex: 1;
  }
</style>
