// Line numbers that start a note when they are clicked, and show which lines have one.
import { type Extension, RangeSet, StateEffect, StateField } from '@codemirror/state';
import { EditorView, gutterLineClass, GutterMarker, lineNumbers } from '@codemirror/view';

class NotedLine extends GutterMarker {
  override elementClass = 'noted';
}

/** Takes lines of the document, in order. */
export const setNotedLines = StateEffect.define<number[]>();

const noted = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(marks, { effects, newDoc }) {
    const lines = effects.find((effect) => effect.is(setNotedLines))?.value;
    const inView = lines?.filter((line) => line >= 1 && line <= newDoc.lines);
    return inView
      ? RangeSet.of(
          inView.map((line) => new NotedLine().range(newDoc.line(line).from)),
          true,
        )
      : marks;
  },
  provide: (field) => gutterLineClass.from(field),
});

const theme = EditorView.theme({
  '.cm-lineNumbers .cm-gutterElement:hover': {
    color: 'var(--accent)',
    cursor: 'pointer',
    textDecoration: 'underline',
  },
  '.cm-lineNumbers .noted': {
    background: 'var(--accent-wash)',
    boxShadow: 'inset 3px 0 var(--accent)',
    color: 'var(--accent)',
  },
});

/** `skipped` lines of the file come before the document's first. */
export function noteGutter(skipped: number, onnote: (line: number) => void): Extension {
  return [
    noted,
    theme,
    lineNumbers({
      formatNumber: (line) => String(line + skipped),
      domEventHandlers: {
        click({ state }, { from }) {
          onnote(state.doc.lineAt(from).number + skipped);
          return true;
        },
      },
    }),
  ];
}
