<script lang="ts">
  import type { LoadedModule } from '../../shared/contract.ts';
  import { contentsText, STATUS_TEXTS } from '../../shared/text/modules.ts';
  import Heading from '../inspector/Heading.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import Section from '../ui/Section.svelte';

  interface Props {
    module: LoadedModule;
  }
  const { module }: Props = $props();
  const trace = getTrace();

  const facts = $derived({
    'Ran as': module.path,
    Addresses: `${module.start}–${module.end}`,
    'Build ID': module.buildId,
    File: module.file,
    'Debug file': module.debugFile,
    'Unwind tables': module.unwindTables.join(', '),
  });

  function locate(): void {
    void trace.commands.locate(
      trace.tab.id,
      module.remedy === 'locate-executable' ? module.remedy : 'locate-file',
    );
  }
</script>

<Heading title={module.name} facts={[STATUS_TEXTS[module.status], `gives ${contentsText(module)}`]} />
{#if module.problem !== null}
  <div class="aside">
    <Notice>
      {module.problem}
      {#snippet actions()}
        {#if module.remedy}<button class="control primary" onclick={locate}>Locate…</button>{/if}
      {/snippet}
    </Notice>
  </div>
{/if}
<Section label="Details">
  <dl class="aside">
    {#each Object.entries(facts) as [term, value] (term)}
      <dt>{term}</dt>
      <dd>
        {#if value}<code>{value}</code>{:else}<span class="muted">none</span>{/if}
      </dd>
    {/each}
  </dl>
</Section>
