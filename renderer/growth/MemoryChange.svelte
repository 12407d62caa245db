<!-- Which parts of a process's memory changed between two cores. -->
<script lang="ts">
  import type { ProcessMemory } from '../../shared/contract.ts';
  import { memoryChangeText, notableChanges } from '../../shared/text/memory-parts.ts';
  import { partColour } from '../memory/part-colour.ts';
  import Change from './Change.svelte';

  interface Props {
    before: ProcessMemory;
    after: ProcessMemory;
  }
  const { before, after }: Props = $props();
</script>

<section aria-label="Which part grew">
  <p>{memoryChangeText([before, after])}</p>
  <ul>
    {#each notableChanges([before, after]) as part (part.name)}
      <li>
        <span class="swatch" style:background={partColour(part)}></span>
        {part.name}
        <Change before={part.series[0]} after={part.series[1]} />
      </li>
    {/each}
  </ul>
</section>

<style>
  section {
    flex: none;
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0 16px;
    margin-top: 4px;
    font-size: 12px;
  }
  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .swatch {
    width: 10px;
    height: 10px;
    border-radius: 3px;
  }
</style>
