<script lang="ts">
  import type { Fill } from './colours.ts';

  interface Props {
    fill: Fill;
  }
  const { fill }: Props = $props();
</script>

<span class={{ hatched: fill.hatched }} style:background-color={fill.colour} aria-hidden="true"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 10px;
    height: 10px;
    margin-inline-end: 6px;
    border-radius: 2px;
  }
  .hatched {
    background-image: repeating-linear-gradient(-45deg, var(--page) 0 1px, transparent 1px 4px);
  }
</style>
