<!-- Searches the whole trace, and goes to what is picked. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { SearchHit, ValueHit } from '../../shared/contract.ts';
  import type { Trace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { optionAfter } from '../ui/arrow-keys.ts';
  import { keysOf } from '../ui/keys.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import { focusView } from './panes.ts';
  import { ValueSearch } from './value-search.svelte.ts';
  import ValueHitLine from './ValueHitLine.svelte';
  import ValueSearchStatus from './ValueSearchStatus.svelte';

  const HITS_SHOWN = 12;
  /** When nothing else is found, values are searched after this pause in typing. */
  const PAUSE_MS = 400;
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
  const values = $derived(new ValueSearch(trace));
  const hasHeap = $derived(trace.info.value?.hasHeap ?? false);
  const canSearchValues = $derived(hasHeap && trace.has('paths'));
  const offersValues = $derived(canSearchValues && ['idle', 'cancelled'].includes(values.status));
  const options: ({ hit: SearchHit } | { value: ValueHit } | 'search values')[] = $derived([
    ...(found.value ?? []).map((hit) => ({ hit })),
    ...(values.found?.hits ?? []).map((value) => ({ value })),
    ...(offersValues ? (['search values'] as const) : []),
  ]);
  let current = $derived((void found.value, 0));
  /** Enter was pressed, perhaps before the hits arrived. */
  let entered = $derived((void text, false));

  $effect(() => {
    if (!entered || found.loading) return;
    entered = false;
    const option = options.at(current);
    if (option) untrack(() => choose(option));
  });

  $effect(() => {
    const search = (void text, values);
    return () => search.reset();
  });

  $effect(() => {
    if (!open || found.loading || found.value?.length !== 0 || !canSearchValues || values.status !== 'idle')
      return;
    const timer = setTimeout(() => void values.start(text), PAUSE_MS);
    return () => clearTimeout(timer);
  });

  $effect(() => document.getElementById(`${id}-${current}`)?.scrollIntoView({ block: 'nearest' }));

  function choose(option: (typeof options)[number]): void {
    if (option === 'search values') {
      current = found.value?.length ?? 0;
      return void values.start(text);
    }
    // Values take long to find, so their hits stay for the next visit.
    if ('hit' in option) typed = '';
    input.blur();
    const subject =
      'hit' in option ? option.hit.subject : { kind: 'object' as const, object: option.value.object };
    void trace.goTo(subject).then(() => focusView());
  }

  function press(event: KeyboardEvent): void {
    const next = optionAfter(event, current, options.length);
    if (next !== null) current = next;
    else if (event.key === 'Enter') entered = true;
    else if (event.key !== 'Escape') return;
    else if (values.status === 'running') values.cancel();
    else void focusView();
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
    aria-controls={open && options.length > 0 ? id : undefined}
    aria-activedescendant={open && current < options.length ? `${id}-${current}` : undefined}
    placeholder={hasHeap ? 'Find a type, address or value' : 'Find a function, type or address'}
    bind:this={input}
    bind:value={typed}
    bind:focused
    onkeydown={press}
  />
  <kbd>{keysOf('search')}</kbd>
  {#if open}
    <div class="popup" role="presentation" onmousedown={(event) => event.preventDefault()}>
      <Answered answer={found}>
        {#snippet children(hits)}
          {#if hits.length === 0 && !canSearchValues}
            <p class="placeholder">
              Nothing found. Try a type, module, function, thread, address or <code>File.hs:20</code>.
              {#if hasHeap}Values can be searched once the heap is analysed.{/if}
            </p>
          {/if}
          <div {id} role="listbox" aria-label="Hits" tabindex="-1" hidden={options.length === 0}>
            {#each options as option, index (index)}
              <button
                id="{id}-{index}"
                class="item"
                role="option"
                tabindex="-1"
                aria-selected={index === current}
                onclick={() => choose(option)}
              >
                {#if option === 'search values'}
                  <span class="kind">Values</span>
                  Search strings and buffers for this text
                {:else if 'value' in option}
                  <span class="kind">Value</span>
                  <ValueHitLine hit={option.value} />
                {:else}
                  <span class="kind">{KINDS[option.hit.what]}</span>
                  <Name of={option.hit} />
                  <Place of={{ location: option.hit.location }} />
                  <span class="muted push">{option.hit.detail}</span>
                {/if}
              </button>
            {/each}
          </div>
        {/snippet}
      </Answered>
      {#if values.status !== 'idle'}<ValueSearchStatus search={values} />{/if}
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
    width: min(680px, 80vw);
  }
  [role='listbox'] {
    max-height: 60vh;
    overflow-y: auto;
  }
</style>
