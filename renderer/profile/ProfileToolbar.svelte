<!-- Controls at either end. The transforms lie between them while they fit, so that the first few move nothing. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import SearchBox from '../ui/SearchBox.svelte';
  import FrameSwitches from './FrameSwitches.svelte';
  import MetricPicker from './MetricPicker.svelte';
  import Transforms from './Transforms.svelte';

  interface Props {
    /** For a table of functions. */
    hasFilter: boolean;
    start: Snippet;
    end: Snippet;
  }
  const { hasFilter, start, end }: Props = $props();
  const { navigation } = getTrace();
</script>

<div class="bar">
  <div class="toolbar start">
    {@render start()}
    {#if hasFilter}<SearchBox label="Filter by name or file" bind:value={navigation.profile.filter} />{/if}
  </div>
  <div class="toolbar end">
    <FrameSwitches />
    <MetricPicker />
    {@render end()}
  </div>
  <Transforms />
</div>

<style>
  /* Only floats let what comes between them drop to a whole line of its own. */
  .bar {
    display: flow-root;
    flex: none;
    border-bottom: 1px solid var(--line);
  }
  .toolbar {
    max-width: 100%;
    height: 43px;
    border: 0;
  }
  @media (height < 640px) {
    .toolbar {
      height: 34px;
    }
  }
  .start {
    float: left;
    max-width: calc(100% - 14px);
    padding-right: 0;
  }
  .end {
    float: right;
    padding-left: 0;
  }
</style>
