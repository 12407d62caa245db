<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import type { Finding, Subject } from '../../shared/contract.ts';
  import { kindTitle, omittedText } from '../../shared/text/findings.ts';
  import { formatBytes, formatLocation } from '../../shared/text/format.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import Place from '../ui/Place.svelte';
  import Prose from './Prose.svelte';

  const GRAVE: Finding['kind'][] = ['crash', 'corruption', 'deadlock'];

  interface Props {
    finding: Finding;
    /** Without it, nothing is a link. */
    oninspect?: (subject: Subject | null, location: SourceLocation | null) => void;
    links?: Snippet;
    /** Goes under its text. */
    children?: Snippet;
  }
  const { finding, oninspect, links, children }: Props = $props();
  const { kind, subject, location } = $derived(finding);
</script>

<li>
  <header>
    <span class={['badge', { grave: GRAVE.includes(kind) }]}>{kindTitle(finding)}</span>
    <h3><Prose text={finding.title} /></h3>
    {#if finding.bytes !== null}<span class="muted">{formatBytes(finding.bytes)}</span>{/if}
    {@render links?.()}
  </header>
  <p>
    <Prose text={finding.text} place={oninspect && location} onplace={() => oninspect?.(subject, location)} />
  </p>
  {#if location && finding.locationLabel}
    <p class="muted">
      <Prose
        text="{formatLocation(location)}: {finding.locationLabel}."
        place={oninspect && location}
        onplace={() => oninspect?.(subject, location)}
      />
    </p>
  {/if}
  {@render children?.()}
  <div role="group" aria-label="Evidence">
    {#each finding.evidence as fact, index (index)}
      {#if oninspect && (fact.subject || fact.location)}
        <button class="fact" onclick={() => oninspect(fact.subject, fact.location)}>
          <ChevronRight size={13} />
          <span class="words"><Prose text={fact.text} /></span>
          <Place of={{ location: fact.location }} />
        </button>
      {:else}
        <p class="fact plain">
          <span class="words"><Prose text={fact.text} /></span><Place of={{ location: fact.location }} />
        </p>
      {/if}
    {/each}
  </div>
  <p class="muted"><strong>What to do.</strong> <Prose text={finding.remedy} /></p>
  {#if finding.omitted}<p class="omitted">{omittedText(finding.omitted)}</p>{/if}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin-top: 8px;
    padding: 12px 14px;
    border: 1px solid var(--line);
    border-radius: 8px;
    overflow-wrap: anywhere;
  }
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 10px;
  }
  h3 {
    flex: 1 1 200px;
    font-size: 14px;
    font-weight: 600;
  }
  .fact {
    display: flex;
    gap: 4px;
    width: calc(100% + 12px);
    margin-inline: -6px;
    padding: 2px 6px 2px 2px;
    border-radius: 5px;
  }
  .fact :global(svg) {
    margin-top: 3px;
    color: var(--muted);
  }
  button.fact:hover {
    background: var(--hover);
  }
  .omitted {
    margin-top: 2px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
    font-weight: 500;
  }
  .plain {
    padding-inline-start: 19px;
  }
  .words {
    flex: 1;
    padding-inline-end: 12px;
  }
</style>
