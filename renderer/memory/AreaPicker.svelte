<!-- Chooses between the heap and the objects that a core has outside it. -->
<script lang="ts">
  import type { HeapArea, TraceInfo } from '../../shared/contract.ts';
  import { areaText, areaTitle, outsideAreas } from '../../shared/text/memory.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Segmented from '../ui/Segmented.svelte';

  interface Props {
    info: TraceInfo;
  }
  const { info }: Props = $props();
  const trace = getTrace();
  const areas: HeapArea[] = $derived(['heap', ...outsideAreas(info)]);
</script>

{#if areas.length > 1}
  <div class="toolbar">
    <Segmented
      label="Area"
      options={areas.map((area) => [area, areaTitle(info, area)])}
      bind:value={() => trace.area, (area) => (trace.navigation.memoryArea = area)}
    />
    <p class="muted clip">{areaText(info, trace.area)}</p>
  </div>
{/if}
