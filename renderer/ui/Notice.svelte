<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    tone?: 'warning' | 'error';
    children: Snippet;
    actions?: Snippet;
  }
  const { tone = 'warning', children, actions }: Props = $props();
</script>

<div class="notice {tone}" role={tone === 'error' ? 'alert' : 'note'}>
  <p>{@render children()}</p>
  {@render actions?.()}
</div>

<style>
  .notice {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
    padding: 8px 12px;
    border: 1px solid var(--warning-line);
    border-radius: 8px;
    background: var(--warning-wash);
  }
  .error {
    border-color: var(--error-line);
    background: var(--error-wash);
  }
  p {
    flex: 1 1 240px;
    overflow-wrap: anywhere;
  }
</style>
