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
