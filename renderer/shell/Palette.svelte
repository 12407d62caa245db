<script lang="ts">
  import { ACTION_IDS, type ActionId, ACTIONS } from '../../shared/desktop/actions.ts';
  import { baseName } from '../../shared/text/format.ts';
  import { optionAfter } from '../ui/arrow-keys.ts';
  import { keysOf } from '../ui/keys.ts';
  import type { Desktop } from './desktop.svelte.ts';

  interface Props {
    desktop: Desktop;
    handlers: Map<ActionId, () => unknown>;
    onchoose: (action: () => unknown) => unknown;
  }
  const { desktop, handlers, onchoose }: Props = $props();

  const id = $props.id();
  let typed = $state('');
  const words = $derived(typed.toLowerCase().split(/\s+/));
  const entries = $derived([
    ...ACTION_IDS.flatMap((action) => {
      const [run, { menu, title }] = [handlers.get(action), ACTIONS[action]];
      return run && action !== 'palette' ? [{ group: menu, title, note: keysOf(action), run }] : [];
    }),
    ...desktop.state.recents.map((file) => ({
      group: 'Recent',
      title: baseName(file),
      note: file.slice(0, -baseName(file).length),
      run: () => desktop.commands.openRecent(file),
    })),
  ]);
  const found = $derived.by(() => {
    const starts = ({ title }: { title: string }): number => Number(title.toLowerCase().startsWith(words[0]));
    return entries
      .filter(({ group, title }) => words.every((word) => `${group} ${title}`.toLowerCase().includes(word)))
      .toSorted((one, other) => starts(other) - starts(one));
  });
  let current = $derived((void typed, 0));

  $effect(() => document.getElementById(`${id}-${current}`)?.scrollIntoView({ block: 'nearest' }));

  function press(event: KeyboardEvent): void {
    const next = optionAfter(event, current, found.length);
    const entry = found.at(current);
    if (next !== null) current = next;
    else if (event.key === 'Enter' && entry) onchoose(entry.run);
    else return;
    event.preventDefault();
  }
</script>

<input
  class="control"
  role="combobox"
  aria-label="Command"
  aria-expanded={found.length > 0}
  aria-controls={id}
  aria-activedescendant={found.length > 0 ? `${id}-${current}` : undefined}
  placeholder="Type a command, or the name of a recent trace"
  bind:value={typed}
  onkeydown={press}
/>
<div class="list">
  <div {id} role="listbox" aria-label="Commands" hidden={found.length === 0}>
    {#each found as { group, title, note, run }, index (index)}
      <button
        id="{id}-{index}"
        class="item"
        role="option"
        tabindex="-1"
        aria-selected={index === current}
        onclick={() => onchoose(run)}
      >
        <span class="kind">{group}</span>
        {title}
        <kbd class="push clip">{note}</kbd>
      </button>
    {/each}
  </div>
  {#if found.length === 0}<p class="placeholder" role="status">No such command here.</p>{/if}
</div>

<style>
  input {
    width: 100%;
    height: 32px;
  }
  .list {
    height: 336px;
    margin: 10px -14px -8px;
  }
  [role='listbox'] {
    max-height: 100%;
    overflow-y: auto;
  }
  .item {
    border-radius: 6px;
  }
</style>
