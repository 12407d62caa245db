/** What has been visited, and which of it is on show. */
export interface History<Item> {
  items: Item[];
  at: number;
}

/** As in a browser, a visit drops whatever lay ahead. */
export function visit<Item>(history: History<Item> | undefined, item: Item): History<Item> {
  const before = history?.items.slice(0, history.at + 1) ?? [];
  return { items: [...before, item], at: before.length };
}

/** Null if there is nothing in that direction. */
export function stepped<Item>(history: History<Item> | undefined, by: 1 | -1): History<Item> | null {
  return history && history.at + by in history.items ? { ...history, at: history.at + by } : null;
}
