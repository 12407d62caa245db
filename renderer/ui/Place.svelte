<!-- Where something comes from: its source line, or failing that its module. -->
<script lang="ts">
  import type { Named } from '../../shared/contract.ts';
  import { formatLocation } from '../../shared/text/format.ts';

  interface Props {
    of: Pick<Named, 'location'> & Partial<Pick<Named, 'module'>>;
  }
  const { of }: Props = $props();
</script>

{#if of.location}
  <span class="link clip" title="{of.location.file}:{of.location.span ?? of.location.line}">
    <bdi>{formatLocation(of.location)}</bdi>
  </span>
{:else if of.module}
  <span class="muted clip" title={of.module}>{of.module}</span>
{/if}

<style>
  .link {
    cursor: pointer;
    /* Where there is no room it loses its start, since the line's number matters most. */
    direction: rtl;
  }
</style>
