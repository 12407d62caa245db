<script lang="ts">
  import type { ValueHit } from '../../shared/contract.ts';
  import { dotControls } from '../../shared/text/controls.ts';
  import { shortName } from '../ui/names.ts';

  interface Props {
    hit: ValueHit;
  }
  const { hit }: Props = $props();
  const { match, holder } = $derived(hit);
</script>

<code class="clip">
  {dotControls(match.before)}<mark>{dotControls(match.text)}</mark>{dotControls(match.after)}
</code>
<span class="muted push clip">
  {shortName(hit)}{holder ? ` in ${shortName(holder)}` : ''}{holder?.edge ? ` · ${holder.edge}` : ''}
</span>

<style>
  mark {
    background: var(--mark);
    color: inherit;
  }
  span {
    flex: none;
    max-width: 40%;
  }
</style>
