<!-- A finding's text, with the program's names set as code. -->
<script lang="ts">
  import { formatLocation } from '../../shared/text/format.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import { piecesOf } from './pieces.ts';

  interface Props {
    text: string;
    /** Becomes a link where the text mentions it. */
    place?: SourceLocation | null;
    onplace?: () => void;
  }
  const { text, place, onplace }: Props = $props();
</script>

{#each piecesOf(text, place ? formatLocation(place) : undefined) as piece, index (index)}
  {#if piece.kind === 'code'}
    <code>{piece.text}</code>
  {:else if piece.kind === 'place'}
    <button class="link" onclick={onplace}>{piece.text}</button>
  {:else}
    {piece.text}
  {/if}
{/each}
