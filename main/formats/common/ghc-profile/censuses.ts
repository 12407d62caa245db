import type { Problem } from '../../../../shared/input/problems.ts';
import { FloatList, IntList } from '../../../models/columns.ts';
import type { TimelineBuilder } from '../../../models/timeline-builder.ts';

export const NO_CENSUS: Problem = {
  message:
    'The heap profile has no census: the program ended before the first. Take them more often, as with +RTS -i0.01.',
};

/** Gathers one census at a time, so that one that turns out incomplete can be dropped. */
export class Censuses {
  /** Of each band, in the order that they were first seen. */
  readonly ids: string[] = [];
  /** By band: its bytes, summed over every census. */
  readonly weights: number[] = [];
  count = 0;
  private readonly builder: TimelineBuilder;
  private readonly numbers = new Map<string, number>();
  /** By band: its position in the open census, if that position holds it. */
  private readonly positions = new IntList();
  private readonly bands = new IntList();
  private readonly bytes = new FloatList();
  private time: number | null = null;

  constructor(builder: TimelineBuilder) {
    this.builder = builder;
  }

  get isOpen(): boolean {
    return this.time !== null;
  }

  get isEmpty(): boolean {
    return this.bands.length === 0;
  }

  begin(time: number): void {
    this.drop();
    this.time = time;
  }

  /** Does nothing outside a census. Equal ids are summed. */
  add(id: string, bytes: number): void {
    if (this.time === null || bytes === 0) return;
    let band = this.numbers.get(id);
    if (band === undefined) {
      this.numbers.set(id, (band = this.ids.push(id) - 1));
      this.weights.push(0);
      this.positions.push(0);
    }
    const position = this.positions.values[band];
    if (position < this.bands.length && this.bands.values[position] === band) {
      this.bytes.values[position] += bytes;
    } else {
      this.positions.values[band] = this.bands.length;
      this.bands.push(band);
      this.bytes.push(bytes);
    }
    this.weights[band] += bytes;
  }

  end(): void {
    if (this.time === null) return;
    this.builder.addCensus(this.time, this.bands.toColumn(), this.bytes.toColumn());
    this.count++;
    this.drop();
  }

  drop(): void {
    this.time = null;
    this.bands.length = this.bytes.length = 0;
  }
}
