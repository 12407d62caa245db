<script lang="ts">
  import { Text } from '@codemirror/state';
  import type { EditorView } from '@codemirror/view';
  import { baseName } from '../../shared/text/format.ts';
  import { WHOLE_TRACE } from '../../shared/notes/notes.ts';
  import { lineOf, sourceKey, type SourceLocation } from '../../shared/source/location.ts';
  import { MISFIT } from '../../shared/source/span.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer, messageOf } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { getHost, isByPointer } from '../ui/host.ts';
  import Notice from '../ui/Notice.svelte';
  import Section from '../ui/Section.svelte';
  import { LINE_HEIGHT, showCode } from './code-view.ts';
  import { cursorLine } from './line-cursor.ts';
  import { setNotedLines } from './note-gutter.ts';
  import SourceHelp from './SourceHelp.svelte';
  import { spanOf } from './span.ts';

  const NO_LOCATION = 'No source line is recorded for this.';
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
  const host = getHost();

  const answer = new Answer(() => {
    void trace.sourceRevision;
    const place = location;
    return place ? trace.source.source(place).then((lookup) => ({ place, lookup })) : undefined;
  });
  const file = $derived.by(() => {
    if (answer.value?.lookup.status !== 'found') return null;
    const { place, lookup } = answer.value;
    const skipped = (lookup.lines?.[0] ?? 1) - 1;
    const text = Text.of(lookup.text.split(/\r?\n/).slice(skipped));
    const isCut = lookup.lines && place.endLine > lookup.lines[1];
    const end = isCut ? { endLine: text.lines, endColumn: null } : { endLine: place.endLine - skipped };
    const span = spanOf(text, { ...place, line: place.line - skipped, ...end });
    const origin = lookup.isShared ? 'from the sender' : lookup.isEmbedded ? 'from the source map' : null;
    return { path: lookup.path, text, span, skipped, place, origin };
  });
  const weights = new Answer(() => {
    const { navigation, samples } = trace;
    const recorded = file && answer.value?.place.file;
    if (navigation.view !== 'profile' || !samples.filter || !recorded) return undefined;
    const { format } = samples;
    return trace.source.lineWeights({ ...samples.filter, file: recorded }).then((lines) => ({
      lines: lines.map((one) => ({ ...one, line: one.line - (file?.skipped ?? 0) })),
      format,
    }));
  });
  let failure = $derived<string | null>((void location, null));

  let view = $state.raw<EditorView>();
  $effect(() => {
    if (!file) return;
    const { place, skipped } = file;
    const noted = trace.notes.list.flatMap(({ anchor, placement: { location } }) =>
      anchor.kind === 'line' && location && sourceKey(location) === sourceKey(place)
        ? [location.line - skipped]
        : [],
    );
    view?.dispatch({ effects: setNotedLines.of(noted) });
  });

  /** A line that has notes shows them. Another gets its first. */
  function noteOn(line: number): void {
    if (!file) return;
    const place = line === file.place.line ? file.place : lineOf(file.place, line);
    if (trace.notes.on({ location: place }).length > 0) trace.inspect(null, place);
    else void trace.notes.begin({ ...WHOLE_TRACE, kind: 'line', location: place });
  }

  function show(parent: HTMLElement): (() => void) | undefined {
    if (!file) return undefined;
    const shown = (view = showCode(parent, file, weights.value, noteOn));
    return () => shown.destroy();
  }

  function openInEditor(): void {
    if (!file) return;
    const offset = file.span?.from ?? 0;
    const { number: line, from } = file.text.lineAt(offset);
    failure = null;
    trace.commands
      .openInEditor(trace.tab.id, { path: file.path, line, column: offset - from + 1 })
      .catch((error: unknown) => (failure = messageOf(error)));
  }

  const chosenLine = (): number => (view?.state.field(cursorLine) ?? 1) + (file?.skipped ?? 0);

  $effect(() =>
    trace.offer(() => ({
      'note-line': file && (() => noteOn(chosenLine())),
      'open-in-editor': file && !file.origin && openInEditor,
    })),
  );

  function showMenu(event: MouseEvent): void {
    if (!file || !view || !host) return;
    event.preventDefault();
    const [line, selected] = [chosenLine(), String(getSelection())];
    const { text, from } = file.text.line(line - file.skipped);
    const place = `${file.place.file}:${line}`;
    const start = view.coordsAtPos(from);
    host.showMenu(
      [
        { title: selected ? 'Copy' : 'Copy Line', choose: () => host.copy(selected || text) },
        { title: 'Copy File and Line', choose: () => host.copy(place) },
        null,
        { title: `Add Note on Line ${line}`, choose: () => noteOn(line) },
        file.origin ? null : { title: 'Open in Editor', choose: openInEditor },
      ],
      isByPointer(event) || !start ? event : { x: start.left, y: start.bottom },
    );
  }
</script>

<Section label="Source" title={location ? baseName(location.file) : undefined}>
  {#snippet action()}
    {#if file?.origin}<span class="muted">{file.origin}</span>{:else if file}<button
        class="link"
        title={file.path}
        onclick={openInEditor}
      >
        Open in editor
      </button>{/if}
  {/snippet}
  {#if note || !location}<p class="aside muted">{note ?? (native ? NO_NATIVE_LOCATION : NO_LOCATION)}</p>{/if}
  {#if failure !== null}<div class="aside"><Notice tone="error">{failure}</Notice></div>{/if}
  {#if location}
    <Answered {answer}>
      {#snippet children({ place, lookup })}
        {#if lookup.status !== 'found'}
          <div class="aside"><SourceHelp location={place} {lookup} /></div>
        {:else if file}
          {#if !file.span}
            <div class="aside">
              <Notice>{MISFIT}</Notice>
            </div>
          {/if}
          <div
            role="presentation"
            oncontextmenu={showMenu}
            style:--height="{lines * LINE_HEIGHT}px"
            {@attach show}
          ></div>
        {/if}
      {/snippet}
    </Answered>
  {/if}
</Section>
