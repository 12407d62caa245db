<!-- A trace's source folders and path mappings. -->
<script lang="ts">
  import { plural } from '../../shared/text/format.ts';
  import type { Trace } from '../trace/trace.svelte.ts';
  import Removable from '../ui/Removable.svelte';

  interface Props {
    trace: Trace;
    /** What a new mapping starts from. */
    suggestion?: string;
  }
  const { trace, suggestion = '' }: Props = $props();
  const { commands } = $derived(trace);
  const { id, folders, mappings, choiceCount } = $derived(trace.tab);

  let from = $derived(suggestion);

  async function addMapping(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await commands.addMapping(id, from.trim());
  }
</script>

<div class="setting">
  <h3>Source folders</h3>
  <p class="muted">
    Source is read only from folders that you add{trace.info.value?.shared
      ? ''
      : ', and from beside the file'}.
  </p>
  {#each folders as folder (folder)}
    <Removable text={folder} onremove={() => commands.removeSourceFolder(id, folder)} />
  {/each}
  <div class="row">
    <button class="control" onclick={() => commands.addSourceFolder(id)}>Add source folder…</button>
    {#if choiceCount > 0}
      <button class="link" onclick={() => commands.forgetSourceChoices(id)}>
        Forget {plural(choiceCount, 'chosen file')}
      </button>
    {/if}
  </div>
</div>

<div class="setting">
  <h3>Path mappings</h3>
  <p class="muted">Send a package, or the start of a recorded path, to a folder.</p>
  {#each mappings as mapping (mapping.from)}
    <Removable
      text="{mapping.from} → {mapping.to}"
      onremove={() => commands.removeMapping(id, mapping.from)}
    />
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
</div>

<style>
  input {
    flex: 1;
  }
</style>
