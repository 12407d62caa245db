<script lang="ts">
  import type { Profile } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Failure from '../ui/Failure.svelte';
  import Loading from '../ui/Loading.svelte';
  import Notice from '../ui/Notice.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import ActivityStrip from './ActivityStrip.svelte';
  import CallTree from './CallTree.svelte';
  import Functions from './Functions.svelte';
  import ProfileToolbar from './ProfileToolbar.svelte';
  import ThreadPicker from './ThreadPicker.svelte';

  interface Props {
    profile: Profile;
  }
  const { profile }: Props = $props();
  const { navigation, samples, source } = getTrace();
  const { mode } = $derived(navigation.profile);

  // The table of functions follows this, and not the choice itself, so that a drag cannot run ahead of the engine.
  const weighed = new Answer(
    () => {
      const [filter, askedIn] = [samples.filter, mode];
      return filter && source.sampleWeight(filter).then((whole) => ({ filter, whole, mode: askedIn }));
    },
    { showsOutdated: true },
  );
</script>

<ProfileToolbar hasFilter={mode === 'functions'}>
  {#snippet start()}
    <Segmented
      label="Profile view"
      options={[
        ['heaviest', 'Heaviest first'],
        ['time', profile.span ? 'Time order' : 'File order'],
        ['functions', 'Functions'],
      ]}
      bind:value={navigation.profile.mode}
    />
  {/snippet}
  {#snippet end()}
    {#if profile.threads.length > 1}{#key mode}<ThreadPicker {profile} single={mode === 'time'} />{/key}{/if}
  {/snippet}
</ProfileToolbar>
{#if profile.span && profile.span.end > profile.span.start && samples.filter}
  <ActivityStrip filter={samples.filter} span={profile.span} />
{/if}
{#if weighed.error !== null}
  <div class="strip"><Failure answer={weighed} /></div>
{:else if weighed.value?.mode !== mode}
  <Loading />
{:else if mode === 'functions'}
  <div class="fill" aria-busy={weighed.loading}>
    <Functions filter={weighed.value.filter} whole={weighed.value.whole} />
  </div>
{:else}
  {#key mode}<CallTree
      {mode}
      filter={samples.filter ?? weighed.value.filter}
      whole={weighed.value.whole}
    />{/key}
{/if}
{#if weighed.value?.whole === 0}
  <div class="strip">
    <Notice>No samples are left by this choice of time, threads and transforms.</Notice>
  </div>
{/if}
