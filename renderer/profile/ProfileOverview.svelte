<!-- What the Overview says of a profile. It is always of the whole profile, whatever is selected. -->
<script lang="ts">
  import type { FunctionRow, Profile, SampledThread } from '../../shared/contract.ts';
  import { formatLocation, formatShare } from '../../shared/text/format.ts';
  import {
    cutTexts,
    mainProfile,
    profileText,
    sampledThreadName,
    WEIGHT_FORMATS,
  } from '../../shared/text/profiles.ts';
  import Sentence from '../overview/Sentence.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName } from '../ui/names.ts';
  import Notice from '../ui/Notice.svelte';
  import { showWhole } from './transforming.ts';

  const ROWS_SHOWN = 6;

  interface Props {
    profiles: Profile[];
  }
  const { profiles }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;

  const main = $derived(mainProfile(profiles));
  const format = $derived(WEIGHT_FORMATS[main.unit]);
  const heaviest = new Answer(() =>
    trace.source.top({ profile: main.profile, sort: 'self', offset: 0, limit: ROWS_SHOWN }),
  );

  const show = (profile: Profile, threads?: SampledThread[]): void => showWhole(navigation, profile, threads);

  function showFunction(row: FunctionRow): void {
    show(main);
    trace.showFunction(row);
  }

  $effect(() => {
    const frame = heaviest.value?.rows.at(0)?.frame ?? null;
    // A finding's subject comes first.
    const isFree = trace.findings.value?.every(({ subject }) => subject?.kind !== 'frame');
    if (frame !== null && isFree && !trace.info.value?.hasHeap)
      trace.suggest('overview', { subject: { kind: 'frame', frame } });
  });
</script>

<section aria-label="Samples">
  <h2 class="caption">Samples</h2>
  {#each profiles as profile (profile.profile)}
    <p><button class="link" onclick={() => show(profile)}>{profile.name}</button>: {profileText(profile)}.</p>
  {/each}
  {#each cutTexts(main) as text (text)}<div><Notice>{text}</Notice></div>{/each}
</section>

<section aria-label="Heaviest functions">
  <h2 class="caption">Heaviest functions by {main.name}</h2>
  <Answered answer={heaviest}>
    {#snippet children({ rows })}
      <ul>
        {#each rows.filter(({ self }) => self > 0) as row (row)}
          <Sentence part={row.self} whole={main.total} {format}>
            <button class="link" title={row.fullName} onclick={() => showFunction(row)}>
              {shortName(row)}
            </button>
            takes {formatShare(row.self, main.total)} itself{#if formatShare(row.total, main.total) !== formatShare(row.self, main.total)},
              and {formatShare(row.total, main.total)} with what it calls{/if}.
            <span class="muted">
              {row.location ? formatLocation(row.location) : row.module === row.name ? '' : row.module}
            </span>
          </Sentence>
        {:else}
          <li class="muted">No sample has a stack.</li>
        {/each}
      </ul>
    {/snippet}
  </Answered>
</section>

{#if main.threads.length > 1}
  <section aria-label="Heaviest threads">
    <h2 class="caption">Heaviest threads</h2>
    <ul>
      {#each main.threads.slice(0, ROWS_SHOWN) as thread (thread.thread)}
        <Sentence part={thread.total} whole={main.total} {format}>
          <button class="link" onclick={() => show(main, [thread])}>{sampledThreadName(thread)}</button>
          takes {formatShare(thread.total, main.total)}.
        </Sentence>
      {/each}
    </ul>
  </section>
{/if}

<style>
  p,
  div {
    padding: 4px 0;
  }
</style>
