<script lang="ts">
  import { formatBytes, signed } from '../../shared/text/format.ts';

  interface Props {
    before: number;
    after: number;
    format?: (amount: number) => string;
  }
  const { before, after, format = formatBytes }: Props = $props();
</script>

<span
  class={{ grown: after > before, shrunk: after < before, muted: after === before }}
  title="{format(before)} → {format(after)}"
>
  {signed(after - before, format)}
</span>

<style>
  span {
    white-space: nowrap;
  }
  .grown {
    color: var(--grown);
  }
  .shrunk {
    color: var(--shrunk);
  }
</style>
