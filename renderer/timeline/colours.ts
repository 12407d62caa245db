import type { SpanKind } from '../../shared/contract.ts';

export interface Fill {
  colour: string;
  /** For text on it. */
  ink: string;
  hatched: boolean;
}

const onDark = (colour: string): Fill => ({ colour, ink: '#ffffff', hatched: false });
const onLight = (colour: string): Fill => ({ colour, ink: '#10131c', hatched: false });

/** Okabe and Ito's colours, which stay apart in each common kind of colour blindness, on white and on black. */
const BLUE = onDark('#0072b2');
const ORANGE = onLight('#e69f00');
const GREEN = onLight('#009e73');
const PINK = onLight('#cc79a7');
const SKY = onLight('#56b4e9');
const RED = onDark('#d55e00');
const YELLOW = onLight('#f0e442');
const DISTINCT = [BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW];

/** More colours could not be told apart, so the second round is hatched. */
export const BAND_FILLS = [...DISTINCT, ...DISTINCT.map((fill) => ({ ...fill, hatched: true }))];
/** For a selected band that is too small to have one of those. */
export const CHOSEN_FILL = onDark('#6159ee');
export const REST_FILL = onLight('#8b93a566');

export const SPAN_FILLS: Record<SpanKind, Fill> = { running: SKY, gc: RED, waiting: REST_FILL };
export const SPAN_TITLES: Record<SpanKind, string> = {
  running: 'Running',
  gc: 'Collecting',
  waiting: 'Waiting for GC',
};

export const PAUSE_FILL = RED;

/** Lines differ in their dashes too. */
export const LINES = [
  { fill: SKY, dashes: [] },
  { fill: ORANGE, dashes: [5, 2] },
  { fill: PINK, dashes: [2, 2] },
];
