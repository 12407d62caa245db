// A line that the keys move, so that a note can go on any line without a pointer.
import { type Extension, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';

const PAGE_LINES = 10;

const moveTo = StateEffect.define<number>();
/** A line of the document. */
export const cursorLine = StateField.define<number>({
  create: () => 1,
  update: (line, { effects }) => effects.find((effect) => effect.is(moveTo))?.value ?? line,
});

const theme = EditorView.theme({
  '.cm-content:focus .cursor-line': { boxShadow: 'inset 0 0 0 1px var(--accent)', borderRadius: '3px' },
});

function move(view: EditorView, wanted: number): void {
  const { doc } = view.state;
  const { number, from, text } = doc.line(Math.max(1, Math.min(wanted, doc.lines)));
  view.dispatch({ effects: [moveTo.of(number), EditorView.announce.of(text)] });
  const [{ top, bottom }, { scrollDOM }] = [view.lineBlockAt(from), view];
  scrollDOM.scrollTop = Math.min(top, Math.max(scrollDOM.scrollTop, bottom - scrollDOM.clientHeight));
}

export function lineCursor(start: number, onchoose: (line: number) => void): Extension {
  return [
    cursorLine.init(() => start),
    theme,
    EditorView.decorations.compute([cursorLine], (state) =>
      Decoration.set(
        Decoration.line({ class: 'cursor-line' }).range(state.doc.line(state.field(cursorLine)).from),
      ),
    ),
    EditorView.domEventHandlers({
      pointerdown({ x, y }, view) {
        move(view, view.state.doc.lineAt(view.posAtCoords({ x, y }, false)).number);
      },
      keydown({ key, ctrlKey, metaKey, altKey, shiftKey }, view) {
        if (ctrlKey || metaKey || altKey || shiftKey) return false;
        const line = view.state.field(cursorLine);
        const far = view.state.doc.lines;
        const by = {
          ArrowDown: 1,
          ArrowUp: -1,
          PageDown: PAGE_LINES,
          PageUp: -PAGE_LINES,
          Home: -far,
          End: far,
        }[key];
        if (by !== undefined) move(view, line + by);
        else if (key === 'Enter' || key === 'n') onchoose(line);
        else return false;
        return true;
      },
    }),
  ];
}
