/** Runs `create` when its result is first wanted, and only once unless it throws. */
export function lazy<T>(create: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: create() }).value;
}

/** Keeps the results for the few arguments used last, which must be plain data. */
export function remembering<Argument, T>(
  capacity: number,
  create: (argument: Argument) => T,
): (argument: Argument) => T {
  const results = new Map<string, T>();
  return (argument) => {
    const key = JSON.stringify(argument);
    const result = results.has(key) ? (results.get(key) as T) : create(argument);
    results.delete(key);
    results.set(key, result);
    if (results.size > capacity) results.delete(results.keys().next().value as string);
    return result;
  };
}

/** Keeps what is found for each number; or, for work whose memory must stay flat, nothing. */
export function memo<T>(isKept: boolean, find: (key: number) => T): (key: number) => T {
  if (!isKept) return find;
  const found = new Map<number, T>();
  return (key) => {
    let value = found.get(key);
    if (value === undefined && !found.has(key)) found.set(key, (value = find(key)));
    return value as T;
  };
}
