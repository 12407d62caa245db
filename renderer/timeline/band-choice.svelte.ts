import { untrack } from 'svelte';
import type { Band } from '../../shared/contract.ts';
import type { Trace } from '../trace/trace.svelte.ts';
import { Answer } from '../ui/answer.svelte.ts';
import { BAND_FILLS, CHOSEN_FILL, type Fill, REST_FILL } from './colours.ts';

/** Which bands the chart tells apart, and which one is selected. It must be made while a component starts. */
export class BandChoice {
  readonly #trace: Trace;
  readonly #largest: Answer<Band[]>;
  readonly #selected: Answer<Band | null>;

  /** Those of the whole run, so that no zoom or range changes a band's colour. */
  readonly charted = $derived.by(() => {
    const [largest, { chosen }] = [this.#largest.value, this];
    const isSmall = chosen && largest?.every(({ band }) => band !== chosen.band);
    return largest && isSmall ? [chosen, ...largest] : largest;
  });

  constructor(trace: Trace) {
    this.#trace = trace;
    const { source, navigation } = trace;
    this.#largest = new Answer(() =>
      source.bands({ sort: 'peak', offset: 0, limit: BAND_FILLS.length }).then(({ rows }) => rows),
    );
    this.#selected = new Answer(() => {
      const id = navigation.timeline.band;
      return id === null ? undefined : source.findBand(id);
    });
    const objects = new Answer(async () => {
      const isChosen = this.chosen !== null;
      const band = this.chosen ?? this.#largest.value?.at(0);
      const rows = band && trace.has('census') ? await source.bandObjects([band.band]) : [];
      return band && { band, isChosen, subject: rows.at(0)?.subject ?? null };
    });
    $effect(() => {
      if (!objects.value) return;
      const { band, isChosen, subject } = objects.value;
      const selection = { subject, named: band, timed: { band } };
      if (isChosen) untrack(() => trace.select('timeline', selection));
      else trace.suggest('timeline', selection);
    });
  }

  get chosen(): Band | null {
    return this.#selected.value ?? null;
  }

  choose(band: Band | null): void {
    this.#trace.navigation.timeline.band = band?.id ?? null;
    if (!band) return this.#trace.select('timeline', null);
    this.#trace.navigation.timeline.tab = 'bands';
    this.#trace.choose();
  }

  fillOf({ band }: Band): Fill {
    const rank = this.#largest.value?.findIndex((other) => other.band === band) ?? -1;
    if (rank >= 0) return BAND_FILLS[rank];
    return band === this.chosen?.band ? CHOSEN_FILL : REST_FILL;
  }
}
