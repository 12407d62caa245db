<!-- A few lines of source, to read in passing. -->
<script lang="ts">
  import type { Excerpt } from '../../shared/source/location.ts';

  interface Props {
    excerpt: Excerpt;
  }
  const { excerpt }: Props = $props();
  const { location, firstLine, lines } = $derived(excerpt);
</script>

<figure>
  <figcaption class="muted clip">{location.file}</figcaption>
  {#each lines as line, at (at)}
    {const number = $derived(firstLine + at)}
    <div class={{ marked: number >= location.line && number <= location.endLine }}>
      <span class="muted">{number}</span><code>{line}</code>
    </div>
  {/each}
</figure>

<style>
  figure {
    margin: 0;
    padding: 6px 0;
    border-radius: 6px;
    background: var(--chrome);
  }
  figcaption {
    padding: 0 10px 3px;
    font-size: 12px;
  }
  div {
    display: grid;
    grid-template-columns: 48px minmax(0, 1fr);
    gap: 10px;
    font: 11.5px/18px var(--mono);
  }
  span {
    text-align: end;
    user-select: none;
  }
  code {
    font: inherit;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .marked {
    background: color-mix(in srgb, var(--mark) 35%, transparent);
  }
</style>
