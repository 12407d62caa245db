<!-- What stands out in a comparison. -->
<script lang="ts">
  import { claimLocation, claimText } from '../../shared/text/change-claims.ts';
  import type { ChangeClaim } from '../../shared/contract.ts';
  import Prose from '../findings/Prose.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';

  interface Props {
    claims: ChangeClaim[];
  }
  const { claims }: Props = $props();
  const trace = getTrace();
</script>

{#if claims.length > 0}
  <ul aria-label="What stands out">
    {#each claims as claim, index (index)}
      <li>
        <Prose
          text={claimText(claim)}
          place={claimLocation(claim)}
          onplace={() => trace.inspect('subject' in claim ? claim.subject : null, claimLocation(claim))}
        />
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: grid;
    gap: 3px;
    margin: 0;
    padding-inline-start: 18px;
    list-style: disc;
    overflow-wrap: anywhere;
  }
</style>
