<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import type { TraceInfo } from '../../shared/contract.ts';
  import type { Trace } from '../trace/trace.svelte.ts';
  import type { Desktop } from './desktop.svelte.ts';
  import { tabTitle } from './tab-title.ts';

  interface Props {
    desktop: Desktop;
    trace: Trace;
  }
  const { desktop, trace }: Props = $props();
  const tab = $derived(trace.tab.id);
  const { commands, state, traces } = $derived(desktop);

  const id = $props.id();
  const ofHeaps = $derived(trace.info.value?.hasHeap);
  const infoOf = ({ id }: { id: number }): TraceInfo | undefined => traces.get(id)?.info.value;
  const isAlike = (other: { id: number }): boolean => infoOf(other)?.format === trace.info.value?.format;
  /** Files of this one's format come first: another is seldom of the same program. */
  const others = $derived(
    state.tabs
      .filter((other) => other.id !== tab && infoOf(other)?.[ofHeaps ? 'hasHeap' : 'hasSamples'])
      .toSorted((one, other) => Number(isAlike(other)) - Number(isAlike(one))),
  );
  const closing = { popovertarget: id, popovertargetaction: 'hide' } as const;

  let opener: HTMLElement;
  $effect(() => trace.offer(() => ({ compare: () => opener.click() })));

  function focusFirst({ newState, currentTarget }: ToggleEvent & { currentTarget: HTMLElement }): void {
    if (newState === 'open') currentTarget.querySelector('button')?.focus();
  }
</script>

<button class="control" popovertarget={id} bind:this={opener}>Compare…</button>
<div
  {id}
  class="popup"
  popover
  ontoggle={focusFirst}
  role="group"
  aria-label={ofHeaps ? 'Earlier snapshot' : 'Earlier profile'}
>
  <p class="muted">
    Show what has {ofHeaps ? 'grown since an earlier snapshot' : 'changed since an earlier profile'} of this program.
  </p>
  {#each others as other (other.id)}
    <button
      class="item"
      title={other.file}
      {...closing}
      onclick={() => commands.compareWithTab(tab, other.id)}
    >
      <span class="clip">{tabTitle(other.file, state.tabs)}</span>
      {#if !isAlike(other)}<span class="muted push">{infoOf(other)?.facts[0]}</span>{/if}
    </button>
  {/each}
  <button class="item link" {...closing} onclick={() => commands.compareWithFile(tab)}>
    <FolderOpen size={14} /> Choose a file…
  </button>
</div>

<style>
  div {
    inset: 38px 10px auto auto;
    width: 360px;
  }
  p {
    padding: 5px 14px;
    font-size: 12px;
  }
</style>
