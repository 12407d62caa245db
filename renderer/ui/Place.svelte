<!-- Where something comes from: its source line, or failing that its module. -->
<script lang="ts">
  import type { Named } from '../../shared/contract.ts';
  import { formatLocation } from '../../shared/format.ts';

  interface Props {
    of: Pick<Named, 'location'> & Partial<Pick<Named, 'module'>>;
  }
  const { of }: Props = $props();
</script>

{#if of.location}
  <span class="link clip" title="{of.location.file}:{of.location.span ?? of.location.line}">
    {formatLocation(of.location)}
  </span>
{:else if of.module}
  <span class="muted clip" title={of.module}>{of.module}</span>
{/if}

<style>
  .link {
    cursor: pointer;
  }
</style>
