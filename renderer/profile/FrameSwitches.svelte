<!-- The kinds of frame to take out of every stack. -->
<script lang="ts">
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import { chooseFrames } from './transforming.ts';

  const { navigation, source } = getTrace();
  const { foldsInlined, hidesLibrary } = $derived(navigation.profile);
  const hasInlined = new Answer(() => source.hasInlinedFrames());
</script>

{#if hasInlined.value || foldsInlined}
  <label
    class="switch"
    title="Give the weight of inlined frames to the functions that they were compiled into"
  >
    <input
      type="checkbox"
      bind:checked={() => foldsInlined, (checked) => chooseFrames(navigation, { foldsInlined: checked })}
    />
    Fold inlined
  </label>
{/if}
<label class="switch" title="Give the weight of library and runtime frames to the program’s own callers">
  <input
    type="checkbox"
    bind:checked={() => hidesLibrary, (checked) => chooseFrames(navigation, { hidesLibrary: checked })}
  />
  Hide libraries
</label>
