// The weight of each line, beside the code.
import type { Extension } from '@codemirror/state';
import { EditorView, gutter, GutterMarker } from '@codemirror/view';
import type { LineWeight } from '../../shared/contract.ts';

export interface LineWeights {
  lines: LineWeight[];
  format: (weight: number) => string;
}

class WeightMarker extends GutterMarker {
  private readonly weight: LineWeight;
  private readonly most: number;
  private readonly format: LineWeights['format'];

  constructor(weight: LineWeight, most: number, format: LineWeights['format']) {
    super();
    this.weight = weight;
    this.most = most;
    this.format = format;
  }

  /** The bar is as long as the total, and darker for as long as the line's own weight. */
  override toDOM(): HTMLElement {
    const { self, total } = this.weight;
    const cell = document.createElement('div');
    cell.className = 'line-weight';
    cell.textContent = this.format(total);
    cell.title = `${this.format(self)} on this line itself, and ${this.format(total)} with what it calls`;
    cell.style.setProperty('--self', `${(100 * self) / this.most}%`);
    cell.style.setProperty('--total', `${(100 * total) / this.most}%`);
    return cell;
  }
}

const theme = EditorView.theme({
  '.line-weight': {
    padding: '0 4px 0 8px',
    background:
      'linear-gradient(to left, var(--bar) var(--self), color-mix(in srgb, var(--bar) 35%, transparent) 0 var(--total), transparent 0)',
    color: 'var(--text)',
    textAlign: 'end',
    whiteSpace: 'nowrap',
  },
});

export function weightGutter({ lines, format }: LineWeights): Extension {
  const most = lines.reduce((largest, { total }) => Math.max(largest, total), 0);
  const markers = new Map(lines.map((weight) => [weight.line, new WeightMarker(weight, most, format)]));
  return [
    gutter({ lineMarker: ({ state }, { from }) => markers.get(state.doc.lineAt(from).number) ?? null }),
    theme,
  ];
}
