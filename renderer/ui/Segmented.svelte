<script lang="ts" generics="Value extends string">
  import { chooseWithArrows } from './arrow-keys.ts';

  interface Props {
    label: string;
    options: [value: Value, title: string][];
    value: Value;
  }
  let { label, options, value = $bindable() }: Props = $props();
</script>

<div role="radiogroup" aria-label={label} tabindex="-1" onkeydown={chooseWithArrows}>
  {#each options as [option, title] (option)}
    <button
      role="radio"
      aria-checked={option === value}
      tabindex={option === value ? 0 : -1}
      onclick={() => (value = option)}
    >
      {title}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
    height: 28px;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 6px;
  }
  button {
    padding: 0 10px;
    color: var(--muted);
    outline-offset: -2px;
  }
  button:hover {
    color: var(--text);
  }
  button[aria-checked='true'] {
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 600;
  }
</style>
