<!-- What was located for a dump. It is remembered with the dump, so a wrong choice must be seen and taken back. -->
<script lang="ts">
  import type { DesktopCommands, Located, TabState } from '../../shared/desktop/commands.ts';

  const { tab, forget }: { tab: Pick<TabState, 'id' | 'located'>; forget: DesktopCommands['forgetLocated'] } =
    $props();

  const TITLES: Record<Located['kind'], string> = {
    exe: 'Executable',
    sysroot: 'Sysroot',
    debugDir: 'Debug folder',
  };
</script>

{#if tab.located.length > 0}
  <ul aria-label="Located for this file">
    {#each tab.located as { kind, path } (`${kind} ${path}`)}
      <li>
        <span class="muted">{TITLES[kind]}</span>
        <code>{path}</code>
        <button
          class="link"
          aria-label="Clear {TITLES[kind].toLowerCase()} {path}"
          onclick={() => forget(tab.id, kind, path)}
        >
          Clear
        </button>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: grid;
    flex: none;
    grid-template-columns: auto minmax(0, max-content) auto;
    justify-content: start;
    align-items: baseline;
    gap: 4px 12px;
    max-height: 30vh;
    margin: 0;
    padding: 8px 14px;
    overflow-y: auto;
    list-style: none;
  }
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: baseline;
  }
  code {
    overflow-wrap: anywhere;
  }
</style>
