<!-- A link that opens the trace's source folders and path mappings. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { plural } from '../../shared/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Dialog from '../ui/Dialog.svelte';

  interface Props {
    title: string;
    /** What a new mapping starts from. */
    suggestion?: string;
  }
  const { title, suggestion = '' }: Props = $props();
  const trace = getTrace();
  const { commands } = trace;
  const { id, folders, mappings, choiceCount } = $derived(trace.tab);

  let open = $state(false);
  let from = $derived(suggestion);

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

<button class="link" onclick={() => (open = true)}>{title}</button>
<Dialog label="Source settings" bind:open>
  <h2>Source for this trace</h2>

  <h3 class="caption">Folders</h3>
  <p class="muted">
    Source is read only from folders that you add{trace.info.value?.shared
      ? ''
      : ', and from beside the file'}.
  </p>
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
    <button class="control primary push" onclick={() => (open = false)}>Done</button>
  </div>
</Dialog>

<style>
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
