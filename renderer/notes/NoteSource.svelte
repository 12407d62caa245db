<script lang="ts">
  import { excerptOf, type SourceLocation } from '../../shared/source/location.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Excerpt from './Excerpt.svelte';

  const LINES_AROUND = 2;

  interface Props {
    location: SourceLocation;
  }
  const { location }: Props = $props();
  const trace = getTrace();

  /** Notes arrive afresh after every keystroke, and this changes only with the place. */
  const place = $derived(JSON.stringify(location));
  const excerpt = new Answer(async () => {
    void trace.sourceRevision;
    const asked = JSON.parse(place) as SourceLocation;
    return excerptOf(asked, await trace.source.source(asked), LINES_AROUND);
  });
</script>

{#if excerpt.value}<Excerpt excerpt={excerpt.value} />{/if}
