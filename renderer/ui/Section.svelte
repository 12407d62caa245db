<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    /** Shown in place of the label. */
    title?: string;
    /** Scrolls past this many lines. */
    maxLines?: number;
    action?: Snippet;
    children: Snippet;
  }
  const { label, title, maxLines, action, children }: Props = $props();
</script>

<section aria-label={label}>
  <header>
    <h3 class="caption clip">{title ?? label}</h3>
    {@render action?.()}
  </header>
  {#if maxLines}<div style:max-height="{maxLines * 23}px">
      {@render children()}
    </div>{:else}{@render children()}{/if}
</section>

<style>
  section {
    padding-bottom: 10px;
    border-top: 1px solid var(--line);
  }
  div {
    overflow-y: auto;
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    height: 34px;
    padding: 2px 14px 0;
    font-size: 12px;
    white-space: nowrap;
  }
</style>
