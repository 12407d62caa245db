<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import X from '@lucide/svelte/icons/x';
  import { baseName } from '../../shared/text/format.ts';
  import type { Desktop } from '../shell/desktop.svelte.ts';
  import { keysOf } from '../ui/keys.ts';

  const INPUTS = [
    ['Haskell', 'Core dumps, eventlogs, .hp and .prof files, ghc-debug snapshots'],
    ['C, C++, Rust', 'Core dumps, minidumps, perf.data'],
    ['JavaScript', 'Heap snapshots, CPU and heap profiles, Chrome traces'],
    ['Java, Android', 'HPROF heap dumps, ANR dumps, method traces'],
    ['Other profiles', 'pprof, speedscope, collapsed stacks, perf script'],
    ['Many crashes', 'A folder of cores or minidumps, grouped by fault'],
    ['Stillframe', 'Traces that others shared, and folders from “stillframe capture”'],
  ];

  interface Props {
    desktop: Desktop;
  }
  const { desktop }: Props = $props();
  const { commands } = $derived(desktop);
</script>

<main class="fill">
  <div class="sheet">
    <h1>Stillframe</h1>
    <p class="lead muted">
      See why a program crashed, where its time went and what kept its memory alive. Nothing leaves this
      machine.
    </p>
    <div class="actions">
      <button class="control primary" onclick={() => commands.runAction('open')}>
        <FolderOpen size={15} /> Open a file…
      </button>
      <button class="control" onclick={() => commands.runAction('open-sample')}>Open the sample</button>
      <span class="muted">or drop a file here</span>
      <button class="link push" title={keysOf('palette')} onclick={() => (desktop.dialog = 'palette')}>
        All commands
      </button>
    </div>

    {#if desktop.state.recents.length > 0}
      <h2 class="caption">Recent</h2>
      <ul aria-label="Recent traces">
        {#each desktop.state.recents as file (file)}
          <li>
            <button class="recent clip" title={file} onclick={() => commands.openRecent(file)}>
              <span class="link">{baseName(file)}</span>
              <span class="muted">{file.slice(0, -baseName(file).length)}</span>
            </button>
            <button
              class="icon-button"
              aria-label="Forget {baseName(file)}"
              onclick={() => commands.forgetRecent(file)}
            >
              <X size={13} />
            </button>
          </li>
        {/each}
      </ul>
    {/if}

    <h2 class="caption">What it opens</h2>
    <dl>
      {#each INPUTS as [kind, files] (kind)}
        <dt>{kind}</dt>
        <dd>{files}</dd>
      {/each}
    </dl>

    <h2 class="caption">How to make a core dump</h2>
    <ol>
      <li>
        For source lines, build C, C++ or Rust with debug information, and Haskell with these flags. No
        profiling build is needed.
        <code>ghc -finfo-table-map -fdistinct-constructor-tables Main.hs</code>
      </li>
      <li>
        Dump the running program. It pauses while the file is written, then carries on.
        <code>gcore PID</code>
      </li>
      <li>Keep the executable beside the core, and open the core here.</li>
    </ol>
  </div>
</main>

<style>
  main {
    overflow-y: auto;
  }
  .sheet {
    width: min(600px, 90%);
    margin: auto;
    padding: 32px 0;
  }
  h1 {
    font-size: 30px;
    font-weight: 650;
    letter-spacing: -0.02em;
  }
  .lead {
    margin: 4px 0 22px;
    font-size: 15px;
  }
  .actions {
    display: flex;
    align-items: center;
    gap: 10px;
  }
  .actions .control {
    height: 34px;
    padding-inline: 14px;
  }
  h2 {
    margin: 28px 0 8px;
  }
  ul li {
    display: flex;
    align-items: center;
    margin-inline: -8px;
    padding-inline: 8px 4px;
    border-radius: 6px;
  }
  ul li:hover {
    background: var(--hover);
  }
  ul li:not(:hover, :focus-within) .icon-button {
    opacity: 0;
  }
  .recent {
    flex: 1;
    height: 28px;
  }
  .recent .link {
    margin-inline-end: 6px;
  }
  ol {
    padding-inline-start: 18px;
  }
  ol li::marker {
    color: var(--muted);
  }
  code {
    display: block;
    margin: 6px 0 14px;
    padding: 9px 12px;
    border-radius: 6px;
    background: var(--chrome);
  }
</style>
