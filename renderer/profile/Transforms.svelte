<!-- The transforms in force, in order. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { transformText } from '../../shared/flame/graph-title.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { removeTransform } from './transforming.ts';

  const { navigation } = getTrace();
  const { transforms } = $derived(navigation.profile);
</script>

{#if transforms.length > 0}
  <div>
    <ol aria-label="Transforms">
      {#each transforms as transform, at (transform)}
        {const text = $derived(transformText(transform))}
        <li title={text}>
          <span class="clip">{text}</span>
          <button
            class="icon-button"
            aria-label="Remove {text}"
            onclick={() => removeTransform(navigation, at)}
          >
            <X size={12} />
          </button>
        </li>
      {/each}
    </ol>
    <button
      class="link"
      title="Remove the last (U)"
      aria-keyshortcuts="u"
      onclick={() => removeTransform(navigation, -1)}
    >
      Undo
    </button>
  </div>
{/if}

<style>
  div {
    display: inline-flex;
    vertical-align: top;
    align-items: baseline;
    gap: 10px;
    max-height: 68px;
    padding: 10px 14px;
    overflow-y: auto;
    font-size: 12px;
  }
  ol {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    min-width: 0;
  }
  li {
    display: flex;
    align-items: center;
    max-width: 260px;
    padding-left: 8px;
    border-radius: 5px;
    background: var(--accent-wash);
  }
</style>
