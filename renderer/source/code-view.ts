import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorState, type Extension, type Text } from '@codemirror/state';
import { Decoration, EditorView, highlightSpecialChars } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { languageOf } from './languages.ts';
import { lineCursor } from './line-cursor.ts';
import { noteGutter } from './note-gutter.ts';
import type { Span } from './span.ts';
import { type LineWeights, weightGutter } from './weight-gutter.ts';

export const LINE_HEIGHT = 19;
const LINES_ABOVE_SPAN = 3;

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--code-keyword)' },
  { tag: [tags.typeName, tags.modifier], color: 'var(--code-type)' },
  { tag: [tags.string, tags.number], color: 'var(--code-literal)' },
  { tag: [tags.comment, tags.meta], color: 'var(--muted)' },
]);

const theme = EditorView.theme({
  '&': { maxHeight: 'var(--height)', fontSize: '11.5px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': {
    fontFamily: 'var(--mono)',
    lineHeight: `${LINE_HEIGHT}px`,
    scrollbarWidth: 'thin',
    overflowY: 'auto',
  },
  '.cm-content': { padding: '0' },
  '.cm-line': { padding: '0 10px 0 calc(6px + 6ch)', textIndent: '-6ch' },
  '.cm-gutters': { background: 'none', border: 'none', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { padding: '0 4px 0 14px' },
  '.marked-line': { background: 'var(--warning-wash)' },
  mark: { background: 'var(--mark)', color: 'inherit', borderRadius: '2px', padding: '1px 0' },
});

const common: Extension = [
  EditorState.readOnly.of(true),
  EditorState.tabSize.of(8),
  EditorView.editable.of(false),
  EditorView.contentAttributes.of({ 'aria-label': 'Source code', tabindex: '0' }),
  EditorView.lineWrapping,
  highlightSpecialChars(),
  syntaxHighlighting(colours),
  theme,
  // CodeMirror's own scrolling would move the inspector round it too.
  EditorView.scrollHandler.of((view, { from }) => {
    view.scrollDOM.scrollTop = view.lineBlockAt(from).top - LINES_ABOVE_SPAN * LINE_HEIGHT;
    return true;
  }),
];

function marks(text: Text, { from, to }: Span): Extension {
  const line = Decoration.line({ class: 'marked-line' }).range(text.lineAt(from).from);
  const span = from < to ? [Decoration.mark({ tagName: 'mark' }).range(from, to)] : [];
  // Outer, so that the syntax colours do not cut the mark into pieces.
  return [
    EditorView.decorations.of(Decoration.set(line)),
    EditorView.outerDecorations.of(Decoration.set(span)),
  ];
}

interface SourceFile {
  path: string;
  text: Text;
  span: Span | null;
  /** Lines of the file before `text`, which may be an excerpt. */
  skipped: number;
}

/** Shows read-only source in `host`, scrolled to the span. */
export function showCode(
  host: HTMLElement,
  { path, text, span, skipped }: SourceFile,
  weights: LineWeights | undefined,
  onnote: (line: number) => void,
): EditorView {
  // In a shadow root CodeMirror uses constructed style sheets; its <style> tag would break the page's policy.
  const root = host.shadowRoot ?? host.attachShadow({ mode: 'open' });
  const view = new EditorView({
    root,
    parent: root,
    doc: text,
    extensions: [
      weights ? weightGutter(weights) : [],
      noteGutter(skipped, onnote),
      lineCursor(span ? text.lineAt(span.from).number : 1, (line) => onnote(line + skipped)),
      common,
      languageOf(path),
      span ? marks(text, span) : [],
    ],
  });
  if (span) view.dispatch({ effects: EditorView.scrollIntoView(span.from) });
  return view;
}
