export interface Cycle<Item> {
  items: Item[];
  times: number;
}

const MAX_PERIOD = 8;
/** Twice is more often chance than recursion. */
const MIN_TIMES = 3;

/** Cuts a sequence into short cycles that repeat, as mutual recursion leaves them, and single items. */
export function* cycles<Item>(
  source: Iterator<Item>,
  same: (left: Item, right: Item) => boolean,
): Generator<Cycle<Item>> {
  const ahead: Item[] = [];
  const has = (count: number): boolean => {
    for (let next; ahead.length < count && !(next = source.next()).done;) ahead.push(next.value);
    return ahead.length >= count;
  };
  const repeats = (period: number, times: number): boolean =>
    has(period * times) && ahead.slice(period, period * times).every((item, at) => same(item, ahead[at]));

  while (has(1)) {
    let period = 1;
    while (period <= MAX_PERIOD && !repeats(period, MIN_TIMES)) period++;
    let times = 1;
    if (period > MAX_PERIOD) period = 1;
    else for (; repeats(period, 2); times++) ahead.splice(0, period);
    yield { items: ahead.splice(0, period), times };
  }
}
