<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    open: boolean;
    width?: number;
    /** Made only while it is open. */
    children: Snippet;
  }
  let { label, open = $bindable(), width = 560, children }: Props = $props();

  /** Left open in a hidden tab, it would block the window unseen. */
  function closeIfHidden(box?: DOMRectReadOnly | null): void {
    if (box?.width === 0) open = false;
  }

  function showModal(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    return () => void (opener instanceof HTMLElement && opener.focus());
  }
</script>

{#if open}
  <dialog
    {@attach showModal}
    aria-label={label}
    style:width="{width}px"
    closedby="any"
    onclose={() => (open = false)}
    bind:contentRect={null, closeIfHidden}
  >
    {@render children()}
  </dialog>
{/if}

<style>
  dialog {
    padding: 18px 20px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--page);
    box-shadow: 0 12px 40px #0003;
    color: var(--text);
    font-size: 13px;
  }
  dialog::backdrop {
    background: #0004;
  }
  dialog :global(h2) {
    font-size: 15px;
  }
</style>
