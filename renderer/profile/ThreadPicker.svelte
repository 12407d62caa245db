<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import type { Profile, SampledThread } from '../../shared/contract.ts';
  import { formatCount, plural } from '../../shared/text/format.ts';
  import { sampledThreadKey } from '../../shared/text/profiles.ts';
  import { threadName } from '../../shared/text/threads.ts';
  import { getTrace } from '../trace/trace.svelte.ts';

  const MOST_LISTED = 200;
  const FEWEST_FILTERED = 10;

  interface Props {
    profile: Profile;
    /** Only one can be chosen. */
    single: boolean;
  }
  const { profile, single }: Props = $props();
  const { navigation, samples } = getTrace();
  const id = $props.id();
  let text = $state('');

  const chosen = $derived(single ? samples.threads.slice(0, 1) : samples.threads);
  const isAll = $derived(chosen.length === profile.threads.length);
  const title = $derived.by(() => {
    if (chosen.length === 1) return threadName(chosen[0]);
    return `${isAll ? 'All' : `${formatCount(chosen.length)} of`} ${plural(profile.threads.length, 'thread')}`;
  });
  const matching = $derived.by(() => {
    const wanted = text.trim().toLowerCase();
    return profile.threads.filter(
      (thread) =>
        threadName(thread).toLowerCase().includes(wanted) || [thread.id, thread.process].includes(wanted),
    );
  });

  function choose(threads: SampledThread[]): void {
    navigation.profile.threads =
      threads.length === profile.threads.length ? [] : threads.map(sampledThreadKey);
  }

  function toggle(thread: Profile['threads'][number]): void {
    if (single) choose([thread]);
    else choose(chosen.includes(thread) ? chosen.filter((other) => other !== thread) : [...chosen, thread]);
  }
</script>

<button class="control opener" popovertarget={id} aria-label="Threads: {title}">
  <span class="clip">{title}</span>
  <ChevronDown size={13} />
</button>
<div {id} class="popup" popover role="group" aria-label="Threads to show">
  {#if profile.threads.length >= FEWEST_FILTERED}
    <input
      class="control"
      type="search"
      aria-label="Filter threads"
      placeholder="Name, id or process id"
      bind:value={text}
    />
  {/if}
  {#if single}
    <p class="aside muted">Time order shows one thread at a time.</p>
  {:else}
    <button class="item link" disabled={matching.length === 0} onclick={() => choose(matching)}>
      {text ? 'Merge these threads' : 'Merge all threads'}
    </button>
  {/if}
  <ul>
    {#each matching.slice(0, MOST_LISTED) as thread (thread.thread)}
      {const isChosen = $derived(chosen.includes(thread))}
      <li class="item">
        <label class="clip" title={thread.process === null ? undefined : `Process ${thread.process}`}>
          <input
            type={single ? 'radio' : 'checkbox'}
            name={id}
            checked={isChosen}
            disabled={!single && isChosen && chosen.length === 1}
            onchange={() => toggle(thread)}
          />
          {thread.label ?? 'Thread'} <span class="muted">{thread.id}</span>
        </label>
        {#if !single}
          <button class="link only" aria-label="Only {threadName(thread)}" onclick={() => choose([thread])}>
            Only
          </button>
        {/if}
        <span class="muted">{samples.format(thread.total)}</span>
      </li>
    {/each}
  </ul>
  {#if matching.length > MOST_LISTED}
    <p class="aside muted">The filter finds the {formatCount(matching.length - MOST_LISTED)} lighter ones.</p>
  {/if}
</div>

<style>
  .opener {
    flex: 0 0.1 auto;
    min-width: 80px;
    max-width: 240px;
  }
  .popup {
    position-area: bottom span-left;
    width: 340px;
  }
  [type='search'] {
    width: calc(100% - 20px);
    margin: 5px 10px;
  }
  ul {
    max-height: 50vh;
    overflow-y: auto;
  }
  label {
    flex: 1;
  }
  label input {
    margin: 0 4px 0 0;
    accent-color: var(--accent-fill);
    vertical-align: -2px;
  }
  li:not(:hover, :focus-within) .only {
    opacity: 0;
  }
</style>
