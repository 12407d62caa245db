<!-- Which executable a dump is of. -->
<script lang="ts">
  import type { TraceInfo } from '../../shared/contract.ts';
  import { buildText, programOf } from '../../shared/text/program.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';

  interface Props {
    info: TraceInfo;
  }
  const { info }: Props = $props();
  const trace = getTrace();
  const modules = new Answer(() => trace.source.modules());
  const program = $derived(programOf(info, modules.value ?? []));
</script>

{#if program}<p class="muted"><code>{program.path}</code> · {buildText(program)}</p>{/if}

<style>
  p {
    overflow-wrap: anywhere;
    user-select: text;
  }
</style>
