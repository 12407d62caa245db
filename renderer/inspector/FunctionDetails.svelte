<!-- A function of a profile: its weight, where in it that lies, and its neighbours. -->
<script lang="ts">
  import type { Frame, Neighbour, Page } from '../../shared/contract.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import { formatCount, formatShare } from '../../shared/text/format.ts';
  import { SELF_HINT, TOTAL_HINT } from '../profile/hints.ts';
  import SourcePanel from '../source/SourcePanel.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Name from '../ui/Name.svelte';
  import { APPROXIMATE_HINT, shortName } from '../ui/names.ts';
  import Place from '../ui/Place.svelte';
  import Section from '../ui/Section.svelte';
  import Heading from './Heading.svelte';

  const ROWS_SHOWN = 4;
  const INSTRUCTIONS_SHOWN = 6;
  const SKID_HINT = 'A sample often lands just after the instruction that took the time';

  interface Props {
    found: Frame;
    /** Without it, the hottest line is shown. */
    location?: SourceLocation | null;
  }
  const { found, location: asked }: Props = $props();
  const trace = getTrace();
  const { source, samples, navigation } = trace;

  // The engine answers one question at a time, so these wait for the graph's.
  const filter = $derived(samples.drawn ?? samples.inspected);
  const query = $derived(filter && { ...filter, frame: found.frame });
  const details = new Answer(() => query && source.functionDetails({ ...query, limit: ROWS_SHOWN }));
  const instructions = new Answer(() => {
    void trace.sourceRevision;
    if (!query || found.kind !== 'native') return undefined;
    const [limited, { location }] = [{ ...query, limit: INSTRUCTIONS_SHOWN }, found];
    return (async () =>
      location && (await source.source(location)).status === 'found'
        ? undefined
        : source.hotInstructions(limited))();
  });
  let line = $derived<SourceLocation | null>(
    asked ?? details.value?.lines.rows.at(0)?.location ?? found.location,
  );

  const shareOf = (weight: number): string => formatShare(weight, details.value?.whole ?? 0);

  function follow(frame: number): void {
    if (navigation.view === 'profile') void trace.showCall(frame);
    else trace.inspect({ kind: 'frame', frame });
  }
</script>

{#snippet figure(weight: number)}
  <span class="push figure">{samples.format(weight)}</span>
  <span class="muted share">{shareOf(weight)}</span>
{/snippet}

{#snippet rest({ total, rows }: Page<unknown>)}
  {#if total > rows.length}<span class="muted">{rows.length} of {formatCount(total)}</span>{/if}
{/snippet}

{#snippet neighbours(label: string, page: Page<Neighbour>)}
  {#if page.total > 0}
    <Section {label}>
      {#snippet action()}{@render rest(page)}{/snippet}
      {#each page.rows as row (row.id)}
        <button
          class="item"
          disabled={row.frame === null}
          onclick={() => row.frame !== null && follow(row.frame)}
        >
          <Name of={row} />{@render figure(row.weight)}
        </button>
      {/each}
    </Section>
  {/if}
{/snippet}

<Heading
  title={shortName(found)}
  fullTitle={found.fullName}
  facts={[found.module, found.inlined && 'inlined', found.approximate && APPROXIMATE_HINT]}
/>
<Answered answer={details}>
  {#snippet children({ self, inlined, total, callers, callees, lines })}
    <Section label="Weight" title={samples.profile?.name}>
      {#if total === 0}
        <p class="aside muted">
          It is in none of the stacks that are shown.
          {#if filter?.foldsInlined && found.inlined}Turn off Fold inlined to see it.{:else if filter?.hidesLibrary}Hide
            libraries may be why.{/if}
        </p>
      {:else}
        <p class="item" title={SELF_HINT}>Self {@render figure(self)}</p>
        {#if inlined > 0}<p class="item" title="Its self weight once inlined frames are folded">
            <span class="clip">With inlined code</span>{@render figure(self + inlined)}
          </p>{/if}
        <p class="item" title={TOTAL_HINT}>Total {@render figure(total)}</p>
      {/if}
    </Section>
    {#if lines.total > 0}
      <Section label="Hottest lines">
        {#snippet action()}{@render rest(lines)}{/snippet}
        {#each lines.rows as row (row)}
          <button class="item" title="With what the line calls" onclick={() => (line = row.location)}>
            <Place of={row} />{@render figure(row.total)}
          </button>
        {/each}
      </Section>
    {/if}
    {#if instructions.value?.total}
      {const hot = $derived(instructions.value)}
      <Section label="Hottest instructions">
        {#snippet action()}{@render rest(hot)}{/snippet}
        {#each hot.rows as { address, place, text, self } (address)}
          <p class="item" title="{place ?? ''} {address}  {text ?? ''}&#10;{SKID_HINT}">
            <code class={['place', text ? 'muted' : 'clip']}>
              {(text ? place?.slice(place.lastIndexOf('+')) : place) ?? address}
            </code>
            {#if text}<code class="clip">{text}</code>{/if}
            <span class="push share" title={samples.format(self)}>{shareOf(self)}</span>
          </p>
        {/each}
      </Section>
    {/if}
    {@render neighbours('Main callers', callers)}
    {@render neighbours('Main callees', callees)}
  {/snippet}
</Answered>
{#if found.kind === 'native' && found.fullName !== found.name}
  <p class="aside"><code>{found.fullName}</code></p>
{/if}
<SourcePanel location={line} native={found.kind === 'native'} lines={13} />

<style>
  .figure {
    flex: none;
    white-space: nowrap;
  }
  .share {
    flex: 0 0 34px;
    text-align: end;
  }
  p.item:hover {
    background: none;
  }
  .place.muted {
    flex: none;
    min-width: 52px;
  }
</style>
