<!-- Appears only after a moment, so that quick answers do not flicker. -->
<script lang="ts">
  import Spinner from './Spinner.svelte';
</script>

<p class="muted"><Spinner /> Loading…</p>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 4px 14px;
    animation: appear 0.15s 0.2s backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
