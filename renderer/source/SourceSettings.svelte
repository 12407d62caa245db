<!-- A link that opens the trace's source folders and path mappings. -->
<script lang="ts">
  import { getTrace } from '../trace/trace.svelte.ts';
  import Dialog from '../ui/Dialog.svelte';
  import SourceForm from './SourceForm.svelte';

  interface Props {
    title: string;
    /** What a new mapping starts from. */
    suggestion?: string;
  }
  const { title, suggestion }: Props = $props();
  const trace = getTrace();
  let open = $state(false);
</script>

<button class="link" onclick={() => (open = true)}>{title}</button>
<Dialog label="Source settings" width={620} bind:open>
  <h2>Source for this trace</h2>
  <SourceForm {trace} {suggestion} />
  <div class="ending"><button class="control primary" onclick={() => (open = false)}>Done</button></div>
</Dialog>
