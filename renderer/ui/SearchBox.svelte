<script lang="ts">
  const TYPING_PAUSE_MS = 150;

  interface Props {
    label: string;
    /** Follows the typing after a short pause. */
    value: string;
    onenter?: (step: 1 | -1) => void;
  }
  let { label, value = $bindable(), onenter }: Props = $props();

  let typed = $derived(value);
  let timer: number | undefined;

  function typing(): void {
    clearTimeout(timer);
    timer = window.setTimeout(() => (value = typed), TYPING_PAUSE_MS);
  }
</script>

<input
  class="control"
  type="search"
  aria-label={label}
  placeholder={label}
  bind:value={typed}
  oninput={typing}
  onkeydown={({ key, shiftKey }) => key === 'Enter' && onenter?.(shiftKey ? -1 : 1)}
/>

<style>
  input {
    flex: 0 1 220px;
    min-width: 70px;
    text-overflow: ellipsis;
  }
</style>
