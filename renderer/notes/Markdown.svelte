<script lang="ts">
  import { noteHtml } from './markdown.ts';

  interface Props {
    text: string;
    /** Without it, the browser follows links itself. */
    onlink?: (url: string) => unknown;
  }
  const { text, onlink }: Props = $props();

  function follow(event: MouseEvent): void {
    const link = (event.target as Element).closest('a');
    if (!link || !onlink) return;
    event.preventDefault();
    onlink(link.href);
  }
</script>

<!-- Links get a click from the keyboard too. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
<!-- eslint-disable-next-line svelte/no-at-html-tags -- markdown.ts escapes all that the note wrote -->
<div onclick={follow}>{@html noteHtml(text)}</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    overflow-wrap: anywhere;

    :global {
      h4,
      pre,
      blockquote {
        margin: 0;
      }
      ul,
      ol {
        padding-inline-start: 20px;
      }
      pre {
        overflow-x: auto;
      }
      blockquote {
        padding-inline-start: 10px;
        border-inline-start: 3px solid var(--line);
      }
      a {
        color: var(--accent);
      }
      table {
        justify-self: start;
        border-collapse: collapse;
      }
      td,
      th {
        padding: 2px 8px;
        border: 1px solid var(--line);
      }
    }
  }
</style>
