<script lang="ts">
  import type { Triage } from '../../shared/contract/triage.ts';
  import type { Remedy } from '../../shared/input/problems.ts';
  import { baseName } from '../../shared/text/format.ts';
  import { dumpCount, passedOverText, someFiles, triageText } from '../../shared/text/triage.ts';
  import RemedyButton from '../trace/RemedyButton.svelte';
  import Notice from '../ui/Notice.svelte';
  import { asSentence } from '../ui/sentence.ts';
  import Group from './Group.svelte';

  interface Props {
    triage: Triage;
    onopen: (file: string) => unknown;
    onlocate: (remedy: Remedy) => unknown;
  }
  const { triage, onopen, onlocate }: Props = $props();
  const total = $derived(dumpCount(triage));
  /** These change how the dumps are grouped, so they come before the groups. */
  const curable = $derived(triage.warnings.filter(({ problem }) => problem.remedy));
  const others = $derived(triage.warnings.filter(({ problem }) => !problem.remedy));
</script>

{#snippet notices(warnings: Triage['warnings'])}
  {#each warnings as { files, problem } (problem.message)}
    <Notice>
      {someFiles(files.map(baseName))}: {problem.message}
      {#snippet actions()}<RemedyButton {problem} {onlocate} />{/snippet}
    </Notice>
  {/each}
{/snippet}

<div class="groups">
  <p class="lead">{triageText(triage)}</p>
  {@render notices(curable)}
  {#each triage.groups as group (group.signature)}
    <Group {group} {total} {onopen} />
  {/each}
  {@render notices(others)}
  {#if triage.unread.length > 0}
    <section aria-label="Not read">
      <h2 class="caption">Not read</h2>
      {#each triage.unread as { file, problem } (file)}
        <p>
          <button class="link" title={file} onclick={() => onopen(file)}>{baseName(file)}</button>
          {asSentence(problem.message)}
        </p>
      {/each}
    </section>
  {/if}
  {#if triage.passedOver.length > 0}<p class="muted">{passedOverText(triage)}</p>{/if}
</div>

<style>
  .groups {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    overflow-wrap: anywhere;
  }
  .lead {
    font-size: 15px;
  }
  section p {
    margin-top: 4px;
  }
  .link {
    margin-inline-end: 6px;
  }
</style>
