<!-- Controls at either end. The transforms lie between them while they fit, so that the first few move nothing. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Transforms from './Transforms.svelte';

  interface Props {
    start: Snippet;
    end: Snippet;
  }
  const { start, end }: Props = $props();
</script>

<div class="bar">
  <div class="toolbar start">{@render start()}</div>
  <div class="toolbar end">{@render end()}</div>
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
  .start {
    float: left;
    padding-right: 0;
  }
  .end {
    float: right;
    padding-left: 0;
  }
</style>
