<!-- A figure with a bar for its share of the whole. -->
<script lang="ts">
  import { formatShare } from '../../shared/text/format.ts';

  interface Props {
    part: number;
    whole: number;
    format: (value: number) => string;
  }
  const { part, whole, format }: Props = $props();
</script>

<span class="share" title={formatShare(part, whole)}>
  <span class="track">
    {#if part > 0}<span class="bar" style:width="{(100 * part) / whole}%"></span>{/if}
  </span>
  <span class="figure">{format(part)}</span>
</span>

<style>
  .share {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 6px;
    font-variant-numeric: tabular-nums;
  }
  .track {
    display: flex;
    flex: 1;
    justify-content: end;
  }
  .bar {
    min-width: 2px;
    height: 6px;
    border-radius: 3px;
    background: var(--bar);
  }
  .figure {
    min-width: 52px;
    text-align: end;
    white-space: nowrap;
  }
</style>
