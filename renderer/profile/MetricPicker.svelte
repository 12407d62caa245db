<script lang="ts">
  import { getTrace } from '../trace/trace.svelte.ts';

  const { navigation, samples } = getTrace();
  const profiles = $derived(samples.profiles.value ?? []);
</script>

{#if profiles.length > 1}
  <select
    class="control clip"
    aria-label="Metric"
    bind:value={() => samples.profile?.name, (name) => (navigation.profile.metric = name ?? null)}
  >
    {#each profiles as { profile, name } (profile)}<option value={name}>{name}</option>{/each}
  </select>
{:else}
  <span class="muted clip">{samples.profile?.name}</span>
{/if}
