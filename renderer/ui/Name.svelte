<script lang="ts">
  import type { Named } from '../../shared/contract.ts';
  import { APPROXIMATE_HINT, shortName, times } from './names.ts';
  import NoteMark from './NoteMark.svelte';

  interface Props {
    of: Named;
    repeat?: number;
    note?: string;
  }
  const { of, repeat = 1, note }: Props = $props();
</script>

<span class="clip" title={of.approximate ? `${of.fullName}\n${APPROXIMATE_HINT}` : of.fullName}>
  <span class={of.category}>{shortName(of)}</span><span class="muted">
    {times(repeat)}{note && ` · ${note}`}
  </span>
</span>
<NoteMark of={[of]} />

<style>
  .runtime {
    color: var(--muted);
  }
  .mutable {
    font-weight: 600;
  }
</style>
