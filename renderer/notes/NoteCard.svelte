<!-- A note, in the window or in a report. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Placement } from '../../shared/contract.ts';
  import {
    anchorTitle,
    byline,
    GONE_HINT,
    type Note,
    presentAnchor,
    RIVAL_HINT,
  } from '../../shared/notes/notes.ts';
  import Place from '../ui/Place.svelte';

  interface Props {
    note: Note;
    placement: Placement;
    onshow?: () => unknown;
    actions?: Snippet;
    children: Snippet;
  }
  const { note, placement, onshow, actions, children }: Props = $props();
  const anchor = $derived(presentAnchor({ anchor: note.anchor, placement }));
  const title = $derived(anchorTitle(anchor));
</script>

<article aria-label="{note.replyTo ? 'Reply' : 'Note'} on {title}" class={{ reply: note.replyTo }}>
  <header>
    <h3 class="clip" {title}>
      {#if onshow}<button class="link clip" onclick={onshow}>{title}</button>{:else}{title}{/if}
    </h3>
    {#if anchor.kind !== 'line'}<Place of={{ location: placement.location }} />{/if}
    {#if placement.isGone}<span class="badge" title={GONE_HINT}>not found</span>{/if}
    {#if note.rivalOf}<span class="badge" title={RIVAL_HINT}>other version</span>{/if}
    <span class="push"></span>
    {@render actions?.()}
  </header>
  {#if anchor.names.length > 1}<p class="muted">{anchor.names.join(' › ')}</p>{/if}
  {@render children()}
  <p class="muted">{byline(note)}</p>
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 9px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .reply {
    margin-inline-start: 20px;
  }
  header {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  h3 {
    font-size: 13px;
    font-weight: 600;
  }
  button {
    display: block;
    max-width: 100%;
  }
  p {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
</style>
