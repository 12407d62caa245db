<script lang="ts">
  import { baseName } from '../../shared/text/format.ts';
  import SourceForm from '../source/SourceForm.svelte';
  import Removable from '../ui/Removable.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import type { Desktop } from './desktop.svelte.ts';
  import LibrarySetting from './LibrarySetting.svelte';

  interface Props {
    desktop: Desktop;
    onclose: () => void;
  }
  const { desktop, onclose }: Props = $props();
  const { commands, activeTrace } = $derived(desktop);
  const { theme, editor, symbolFolders } = $derived(desktop.state.settings);
</script>

<h2>Settings</h2>

<div class="setting">
  <h3>Appearance</h3>
  <div class="row">
    <Segmented
      label="Appearance"
      options={[
        ['system', 'System'],
        ['light', 'Light'],
        ['dark', 'Dark'],
      ]}
      bind:value={() => theme, (chosen) => void commands.setTheme(chosen)}
    />
  </div>
</div>

<div class="setting">
  <h3>Editor</h3>
  {#if editor !== null}<Removable text={editor} onremove={() => commands.forgetEditor()} />{/if}
  <div class="row">
    <button class="control" onclick={() => commands.chooseEditor()}>Choose editor…</button>
    {#if editor === null}<span class="muted">Until then, a known one that is installed is used.</span>{/if}
  </div>
</div>

<div class="setting">
  <h3>Symbol folders</h3>
  <p class="muted">Searched for the libraries and debug files of every dump.</p>
  {#each symbolFolders as folder (folder)}
    <Removable text={folder} onremove={() => commands.removeSymbolFolder(folder)} />
  {/each}
  <div class="row">
    <button class="control" onclick={() => commands.addSymbolFolder()}>Add symbol folder…</button>
  </div>
</div>

<LibrarySetting {commands} />

{#if activeTrace}
  <h2 class="clip second">For {baseName(activeTrace.tab.file)}</h2>
  <SourceForm trace={activeTrace} />
{/if}

<div class="ending"><button class="control primary" onclick={onclose}>Done</button></div>

<style>
  .second {
    margin-top: 16px;
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
</style>
