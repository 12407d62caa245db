<script lang="ts">
  import { Text } from '@codemirror/state';
  import { baseName } from '../../shared/format.ts';
  import type { SourceLocation } from '../../shared/source.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer, messageOf } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Notice from '../ui/Notice.svelte';
  import Section from '../ui/Section.svelte';
  import { LINE_HEIGHT, showCode } from './code-view.ts';
  import SourceHelp from './SourceHelp.svelte';
  import { spanOf } from './span.ts';

  const NO_LOCATION = 'No source line is recorded. GHC records them for modules built with -finfo-table-map.';
  const NO_NATIVE_LOCATION =
    'No source line is recorded. Build with -g, or locate the debug file under Modules.';

  interface Props {
    location: SourceLocation | null;
    note?: string;
    native?: boolean;
    /** The height of the code. */
    lines: number;
  }
  const { location, note, native, lines }: Props = $props();
  const trace = getTrace();

  const whyNoLocation = $derived.by(() => {
    if (native) return NO_NATIVE_LOCATION;
    return trace.info.value?.hasSamples ? 'The profile records no source line for this.' : NO_LOCATION;
  });

  const answer = new Answer(() => {
    void trace.sourceRevision;
    const place = location;
    return place ? trace.source.source(place).then((lookup) => ({ place, lookup })) : undefined;
  });
  const file = $derived.by(() => {
    if (answer.value?.lookup.status !== 'found') return null;
    const { place, lookup } = answer.value;
    const text = Text.of(lookup.text.split(/\r?\n/));
    return { path: lookup.path, text, span: spanOf(text, place) };
  });
  const weights = new Answer(() => {
    const { navigation, samples } = trace;
    const recorded = file && answer.value?.place.file;
    if (navigation.view !== 'profile' || !samples.filter || !recorded) return undefined;
    const { format } = samples;
    return trace.source
      .lineWeights({ ...samples.filter, file: recorded })
      .then((lines) => ({ lines, format }));
  });
  let failure = $derived<string | null>((void location, null));

  function openInEditor(): void {
    if (!file) return;
    const offset = file.span?.from ?? 0;
    const { number: line, from } = file.text.lineAt(offset);
    failure = null;
    trace.commands
      .openInEditor(trace.tab.id, { path: file.path, line, column: offset - from + 1 })
      .catch((error: unknown) => (failure = messageOf(error)));
  }
</script>

<Section label="Source" title={location ? baseName(location.file) : undefined}>
  {#snippet action()}
    {#if file}<button class="link" title={file.path} onclick={openInEditor}>Open in editor</button>{/if}
  {/snippet}
  {#if note || !location}<p class="aside muted">{note ?? whyNoLocation}</p>{/if}
  {#if failure !== null}<div class="aside"><Notice tone="error">{failure}</Notice></div>{/if}
  {#if location}
    <Answered {answer}>
      {#snippet children({ place, lookup })}
        {#if lookup.status !== 'found'}
          <div class="aside"><SourceHelp location={place} {lookup} /></div>
        {:else if file}
          {#if !file.span}
            <div class="aside">
              <Notice>This file has no line {place.endLine}, so it is not the one that was compiled.</Notice>
            </div>
          {/if}
          <div
            style:--height="{lines * LINE_HEIGHT}px"
            {@attach (host) => showCode(host, file, weights.value)}
          ></div>
        {/if}
      {/snippet}
    </Answered>
  {/if}
</Section>
