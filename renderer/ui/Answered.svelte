<!-- Shows an answer, its failure, or that it is slow in coming. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import type { Answer } from './answer.svelte.ts';
  import Failure from './Failure.svelte';
  import Loading from './Loading.svelte';

  interface Props {
    answer: Answer<Value>;
    children: Snippet<[Value]>;
  }
  const { answer, children }: Props = $props();
</script>

<div class="fill answered" aria-busy={answer.loading}>
  {#if answer.error !== null}
    <div class="failure"><Failure {answer} /></div>
  {:else if answer.value !== undefined}
    <div class={['fill', { outdated: answer.loading }]}>{@render children(answer.value)}</div>
  {/if}
  {#if answer.loading}
    <div class={{ over: answer.value !== undefined }}><Loading /></div>
  {/if}
</div>

<style>
  .answered {
    position: relative;
  }
  .failure {
    padding: 10px 14px;
  }
  .outdated {
    opacity: 0.35;
    transition: opacity 0.15s 0.2s;
  }
  .over {
    position: absolute;
    top: 0;
    right: 0;
    pointer-events: none;
  }
</style>
