<!-- The times of what a graph in time order shows. -->
<script lang="ts">
  import type { TimeRange } from '../../shared/contract.ts';
  import { lengthOf, multiplesIn, roundStep, xOf } from '../timeline/scale.ts';
  import { formatTime } from '../timeline/time-text.ts';

  const TICK_GAP_PX = 90;

  const { range }: { range: TimeRange } = $props();

  let width = $state(0);
  const step = $derived(roundStep((TICK_GAP_PX * lengthOf(range)) / Math.max(width, 1)));
</script>

<div aria-hidden="true" bind:clientWidth={width}>
  {#each multiplesIn(range, step) as time, index (index)}
    <span class="tick" style:translate="{Math.round(xOf({ ...range, width }, time))}px">
      {formatTime(time, step, range.end)}
    </span>
  {/each}
</div>

<style>
  div {
    position: relative;
    flex: none;
    height: 17px;
    margin: 0 14px;
    contain: strict;
  }
</style>
