<!-- What the findings say nothing about. The exported page has it too. -->
<script lang="ts">
  import type { NotExamined } from '../../shared/contract.ts';
  import { SUBJECT_TITLES } from '../../shared/text/findings.ts';
  import Prose from '../findings/Prose.svelte';

  interface Props {
    gaps: NotExamined[];
  }
  const { gaps }: Props = $props();
</script>

<ul>
  {#each gaps as { subject, reason } (subject)}
    <li><strong>{SUBJECT_TITLES[subject]}.</strong> <span class="muted"><Prose text={reason} /></span></li>
  {/each}
</ul>

<style>
  li {
    padding: 3px 0;
    list-style: none;
  }
</style>
