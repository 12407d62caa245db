<!-- All of a process's memory as one bar. The legend has the same parts, for the keyboard and screen readers. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { MemoryRow, ProcessMemory, TraceInfo } from '../../shared/contract.ts';
  import { formatBytes, formatShare, plural } from '../../shared/text/format.ts';
  import {
    memoryText,
    notableResident,
    partMeaning,
    type PartTarget,
    partTarget,
    RESIDENT_NOTE,
  } from '../../shared/text/memory-parts.ts';
  import { partColour } from './part-colour.ts';

  const SMALLEST_SHARE = 0.01;

  interface Props {
    info: TraceInfo;
    memory: ProcessMemory;
    /** Without it, every part only explains itself. */
    onopen?: (target: PartTarget) => void;
  }
  const { info, memory, onopen }: Props = $props();

  let showsAll = $state(false);
  /** These two are names, since the rows are replaced as the analysis goes on. */
  let explained = $state<string>();
  let pointedAt = $state<string>();

  const small = $derived(
    memory.rows.filter(({ kind, bytes }) => kind !== 'live' && bytes < SMALLEST_SHARE * memory.bytes),
  );
  const canFold = $derived(small.length > 1);
  const listed = $derived(memory.rows.filter((row) => showsAll || !canFold || !small.includes(row)));
  const explanation = $derived(memory.rows.find(({ name }) => name === explained));

  const targetOf = (row: MemoryRow): PartTarget | null => (onopen ? partTarget(row, info) : null);

  function choose(row: MemoryRow): void {
    const target = targetOf(row);
    if (target) onopen?.(target);
    else explained = explained === row.name ? undefined : row.name;
  }

  function handlers(row: MemoryRow) {
    const [point, leave] = [() => (pointedAt = row.name), () => (pointedAt = undefined)];
    return {
      onclick: () => choose(row),
      onpointerenter: point,
      onpointerleave: leave,
      onfocus: point,
      onblur: leave,
    };
  }
</script>

<p class="lead">{memoryText(memory)}</p>
<div class="bar" aria-hidden="true">
  {#each memory.rows.filter(({ bytes }) => bytes >= memory.bytes / 1000) as row (row.name)}
    <span
      class={{ faded: pointedAt !== undefined && pointedAt !== row.name }}
      style:flex-grow={row.bytes}
      style:background={partColour(row)}
      title="{row.name} · {formatBytes(row.bytes)}"
      {...handlers(row)}
    ></span>
  {/each}
</div>
<ul aria-label="Parts of the memory">
  {#each listed as row (row.name)}
    {const opens = $derived(targetOf(row) !== null)}
    {const resident = $derived(notableResident(row, memory))}
    <li>
      <button
        class={{ pointed: pointedAt === row.name || explained === row.name }}
        title={partMeaning(row)}
        aria-expanded={opens ? undefined : explained === row.name}
        {...handlers(row)}
      >
        <span class="swatch" style:background={partColour(row)}></span>
        <span>
          <span class={{ link: opens }}>
            {row.name}{#if opens}<ChevronRight size={12} />{/if}
          </span>
          {#if resident !== null}<span class="muted resident">{formatBytes(resident)} resident</span>{/if}
        </span>
        <span class="figure">{formatBytes(row.bytes)}</span>
        <span class="figure muted">{formatShare(row.bytes, memory.bytes)}</span>
      </button>
    </li>
  {/each}
  {#if canFold}
    <li>
      <button class="muted" aria-expanded={showsAll} onclick={() => (showsAll = !showsAll)}>
        <span></span>
        <span>{showsAll ? 'Hide' : 'Show'} {plural(small.length, 'small part')}</span>
      </button>
    </li>
  {/if}
</ul>
<p class="note" aria-live="polite">
  {#if explanation}
    <strong>{explanation.name}.</strong>
    {partMeaning(explanation)}
  {:else}
    <span class="muted">{RESIDENT_NOTE}</span>
  {/if}
</p>

<style>
  .lead {
    padding-top: 4px;
    font-size: 14px;
  }
  .bar {
    display: flex;
    gap: 2px;
    height: 24px;
    margin: 8px 0;
    overflow: hidden;
    border-radius: 6px;
  }
  .bar span {
    flex-basis: 0;
    min-width: 2px;
    cursor: pointer;
  }
  .bar span,
  .swatch {
    print-color-adjust: exact;
    forced-color-adjust: none;
  }
  .faded {
    opacity: 0.35;
  }
  ul {
    columns: 310px 2;
    column-gap: 28px;
    list-style: none;
  }
  li {
    break-inside: avoid;
  }
  button {
    display: grid;
    grid-template-columns: 10px minmax(0, 1fr) auto 32px;
    align-items: baseline;
    gap: 8px;
    width: calc(100% + 12px);
    margin-inline: -6px;
    padding: 2px 6px;
    border-radius: 5px;
  }
  button:hover,
  .pointed {
    background: var(--hover);
  }
  button :global(svg) {
    vertical-align: -1.5px;
  }
  .swatch {
    height: 10px;
    border-radius: 3px;
  }
  .resident {
    margin-inline-start: 4px;
    font-size: 12px;
    white-space: nowrap;
  }
  .figure {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .note {
    margin-top: 6px;
    font-size: 12px;
  }
</style>
