<!-- What the user can do when a source file is missing, or when several files fit. -->
<script lang="ts">
  import { sourceKey, type SourceLocation, type SourceLookup } from '../../shared/source/location.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import SourceSettings from './SourceSettings.svelte';

  interface Props {
    location: SourceLocation;
    lookup: Exclude<SourceLookup, { status: 'found' }>;
  }
  const { location, lookup }: Props = $props();
  const trace = getTrace();
</script>

<p>
  <code>{location.file}:{location.span ?? location.line}</code>
  {#if location.unit}<span class="muted">in {location.unit}</span>{/if}
</p>
{#if lookup.status === 'ambiguous'}
  <p class="muted">
    {lookup.candidates.length > 1
      ? 'Several files fit. Which one was compiled?'
      : 'This file may be it. Choose it if it is the one that was compiled.'}
  </p>
  <ul aria-label="Files that fit">
    {#each lookup.candidates as path (path)}
      <li>
        <button
          class="link"
          onclick={() => trace.commands.chooseSource(trace.tab.id, sourceKey(location), path)}
        >
          {path}
        </button>
      </li>
    {/each}
  </ul>
{:else}
  <p class="muted" title={['Looked in:', ...lookup.searched].join('\n')}>
    This file is not in your source folders.
  </p>
  <div>
    <button class="control" onclick={() => trace.commands.addSourceFolder(trace.tab.id)}>
      Add source folder…
    </button>
    <SourceSettings title="Map a path…" suggestion={location.unit ?? ''} />
  </div>
{/if}

<style>
  p,
  li {
    margin-bottom: 4px;
    list-style: none;
    overflow-wrap: anywhere;
  }
  div {
    display: flex;
    align-items: center;
    gap: 14px;
    margin-top: 8px;
  }
</style>
