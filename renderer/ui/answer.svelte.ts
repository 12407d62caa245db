import { asSentence } from './sentence.ts';

export function messageOf(error: unknown): string {
  return asSentence(error instanceof Error ? error.message : String(error));
}

/**
 * The answer to a question that is asked again whenever what it reads changes. Only one request is out at a
 * time, so a held arrow key cannot pile up slow queries, and the answer to an outdated question is dropped.
 */
export class Answer<Value> {
  /** The last answer, which stays while the next is loading. */
  value: Value | undefined = $state.raw();
  error: string | null = $state(null);
  loading = $state(true);
  #turn = $state(0);
  #waiting = false;
  #outdated = false;
  readonly #showsOutdated: boolean;

  /**
   * Must be made while a component starts. `ask` returns undefined when there is nothing to ask.
   * `showsOutdated` is for what follows a drag, where a late answer is better than none. It also outlasts a failure.
   */
  constructor(ask: () => Promise<Value> | undefined, { showsOutdated = false } = {}) {
    this.#showsOutdated = showsOutdated;
    $effect(() => {
      void this.#turn;
      this.#outdated = this.#waiting;
      if (this.#waiting) return;
      this.#waiting = this.loading = true;
      Promise.resolve(ask()).then(
        (value) => this.#settle(value, null),
        (error: unknown) => this.#settle(undefined, messageOf(error)),
      );
    });
  }

  askAgain(): void {
    this.error = null;
    this.#turn++;
  }

  #settle(value: Value | undefined, error: string | null): void {
    this.#waiting = false;
    if (this.#outdated) {
      if (this.#showsOutdated && error === null) this.value = value;
      this.#turn++;
    } else {
      if (error === null || !this.#showsOutdated) this.value = value;
      this.error = error;
      this.loading = false;
    }
  }
}
