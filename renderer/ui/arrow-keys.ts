/** Moves along a row of tabs or radio buttons with the arrow keys, choosing each in turn. */
export function chooseWithArrows(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step === undefined || event.altKey) return;
  event.preventDefault();
  const choices = [...event.currentTarget.querySelectorAll<HTMLElement>('[role=tab], [role=radio]')];
  const current = choices.findIndex((choice) => choice === event.target);
  const next = choices.at((current + step) % choices.length);
  next?.focus();
  next?.click();
}

/** Where Up or Down leads in a list of options, going round at its ends. Null for any other key. */
export function optionAfter({ key }: KeyboardEvent, current: number, count: number): number | null {
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  return step ? (current + step + count) % (count || 1) : null;
}
