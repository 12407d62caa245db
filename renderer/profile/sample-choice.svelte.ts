import { SvelteSet } from 'svelte/reactivity';
import type { FrameChoice, Profile, SampleFilter, TraceSource } from '../../shared/contract.ts';
import { mainProfile, sampledThreadKey, WEIGHT_FORMATS } from '../../shared/text/profiles.ts';
import type { Navigation } from '../trace/navigation.svelte.ts';
import { Answer } from '../ui/answer.svelte.ts';

/** Turns the names in the view state into the numbers that this analysis has for them. */
export class SampleChoice {
  readonly profiles: Answer<Profile[]>;
  /** The filter of the call tree's graph, from when that is on the screen. */
  drawn: SampleFilter | undefined = $state.raw();
  readonly #navigation: Navigation;

  constructor(source: TraceSource, navigation: Navigation) {
    this.profiles = new Answer(() => source.profiles());
    this.#navigation = navigation;
  }

  /** Undefined for a trace without samples. */
  readonly profile = $derived.by((): Profile | undefined => {
    const all = this.profiles.value ?? [];
    return all.find(({ name }) => name === this.#navigation.profile.metric) ?? mainProfile(all);
  });

  readonly format = $derived(WEIGHT_FORMATS[this.profile?.unit ?? 'count']);

  /** Heaviest first. All of them, if none of those chosen has samples of this metric. */
  readonly threads = $derived.by(() => {
    const keys = new SvelteSet(this.#navigation.profile.threads);
    const all = this.profile?.threads ?? [];
    const chosen = keys.size > 0 ? all.filter((thread) => keys.has(sampledThreadKey(thread))) : [];
    return chosen.length > 0 ? chosen : all;
  });

  /** Only what is set, so that a graph without either is the same question as ever. */
  readonly frames = $derived.by((): FrameChoice => {
    const { foldsInlined, hidesLibrary } = this.#navigation.profile;
    return { ...(foldsInlined && { foldsInlined }), ...(hidesLibrary && { hidesLibrary }) };
  });

  /** What the inspector weighs a function in: the samples that are on show beside it. */
  readonly inspected = $derived.by((): SampleFilter | undefined => {
    const { view, profile } = this.#navigation;
    if (!this.profile || view === 'profile') return this.filter;
    const whole = { profile: this.profile.profile };
    return view === 'growth'
      ? { ...whole, ...this.frames, transforms: $state.snapshot(profile.transforms) }
      : whole;
  });

  /** Plain data, for queries. Time order shows one thread at a time. */
  readonly filter = $derived.by((): SampleFilter | undefined => {
    if (!this.profile) return undefined;
    const {
      range,
      profile: { mode, transforms },
    } = this.#navigation;
    const threads = mode === 'time' ? this.threads.slice(0, 1) : this.threads;
    return {
      profile: this.profile.profile,
      threads: threads.length < this.profile.threads.length ? threads.map(({ thread }) => thread) : undefined,
      range: this.profile.span && $state.snapshot(range),
      transforms: $state.snapshot(transforms),
      ...this.frames,
    };
  });
}
