<!-- The other end of a reference, with its value. -->
<script lang="ts">
  import type { Reference } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { shortName } from '../ui/names.ts';
  import Weak from './Weak.svelte';

  interface Props {
    of: Reference;
  }
  const { of }: Props = $props();
  const { object, preview, weak } = $derived(of);
  /** A constructor's preview starts with the name that is already there. */
  const value = $derived(
    object && [' ', '('].some((next) => `${preview} `.startsWith(object.name + next))
      ? preview?.slice(object.name.length).trimStart()
      : preview,
  );
  const trace = getTrace();
</script>

{#if object}
  <button
    class="link clip"
    tabindex="-1"
    title="{object.fullName} at {object.id}"
    onclick={() => trace.inspect({ kind: 'object', object: object.object })}
  >
    {shortName(object)}
  </button>
{/if}
{#if weak}<Weak />{/if}
{#if value}<code class="clip" title={preview}>{value}</code>{/if}

<style>
  button {
    margin-inline-end: 8px;
  }
  code {
    flex: 1;
  }
</style>
