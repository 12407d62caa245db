<script lang="ts">
  import X from '@lucide/svelte/icons/x';

  interface Props {
    text: string;
    onremove: () => unknown;
  }
  const { text, onremove }: Props = $props();
</script>

<div class="row">
  <code>{text}</code>
  <button class="icon-button push" aria-label="Remove {text}" onclick={onremove}><X size={13} /></button>
</div>
