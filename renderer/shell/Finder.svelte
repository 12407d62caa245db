<!-- Searches the whole trace, and goes to what is picked. -->
<script lang="ts">
  import type { SearchHit } from '../../shared/contract.ts';
  import type { Trace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { optionAfter } from '../ui/arrow-keys.ts';
  import { keysOf } from '../ui/keys.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import { focusView } from './panes.ts';

  const HITS_SHOWN = 12;
  const KINDS: Record<SearchHit['what'], string> = {
    object: 'Object',
    type: 'Type',
    module: 'Module',
    source: 'Source',
    thread: 'Thread',
    frame: 'Function',
  };

  interface Props {
    trace: Trace;
  }
  const { trace }: Props = $props();

  const id = $props.id();
  let input: HTMLInputElement;
  let typed = $state('');
  let focused = $state(false);
  const text = $derived(typed.trim());
  const open = $derived(focused && text !== '');
  const found = new Answer(() => {
    void trace.info.value;
    return text ? trace.source.search({ text, limit: HITS_SHOWN }) : undefined;
  });
  let current = $derived((void found.value, 0));
  /** Enter was pressed, perhaps before the hits arrived. */
  let entered = $derived((void text, false));

  $effect(() => {
    if (!entered || found.loading) return;
    entered = false;
    const hit = found.value?.at(current);
    if (hit) choose(hit);
  });

  function choose({ subject }: SearchHit): void {
    typed = '';
    input.blur();
    void trace.goTo(subject).then(() => focusView());
  }

  function press(event: KeyboardEvent): void {
    const next = optionAfter(event, current, found.value?.length ?? 0);
    if (next !== null) current = next;
    else if (event.key === 'Enter') entered = true;
    else if (event.key === 'Escape') void focusView();
    else return;
    event.preventDefault();
  }

  $effect(() => trace.offer(() => ({ search: () => input.select() })));
</script>

<search class="push">
  <input
    class="control"
    role="combobox"
    aria-label="Search the trace"
    aria-expanded={open}
    aria-controls={open ? id : undefined}
    aria-activedescendant={open && found.value?.length ? `${id}-${current}` : undefined}
    placeholder="Find a function, type or address"
    bind:this={input}
    bind:value={typed}
    bind:focused
    onkeydown={press}
  />
  <kbd>{keysOf('search')}</kbd>
  {#if open}
    <div
      {id}
      class="popup"
      role="listbox"
      aria-label="Hits"
      tabindex="-1"
      onmousedown={(event) => event.preventDefault()}
    >
      <Answered answer={found}>
        {#snippet children(hits)}
          {#each hits as hit, index (index)}
            <button
              id="{id}-{index}"
              class="item"
              role="option"
              tabindex="-1"
              aria-selected={index === current}
              onclick={() => choose(hit)}
            >
              <span class="kind">{KINDS[hit.what]}</span>
              <Name of={hit} />
              <Place of={{ location: hit.location }} />
              <span class="muted push">{hit.detail}</span>
            </button>
          {:else}
            <p class="placeholder">
              Nothing found. Try a type, module, function, thread, address or <code>File.hs:20</code>.
            </p>
          {/each}
        {/snippet}
      </Answered>
    </div>
  {/if}
</search>

<style>
  search {
    position: relative;
    flex: 0 1 340px;
    min-width: 140px;
  }
  input {
    width: 100%;
    padding-inline-end: 58px;
    text-overflow: ellipsis;
  }
  kbd {
    position: absolute;
    top: 5px;
    right: 10px;
    pointer-events: none;
  }
  .popup {
    position: absolute;
    right: 0;
    z-index: 6;
    width: min(600px, 80vw);
  }
</style>
