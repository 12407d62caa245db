/** Runs `create` when its result is first wanted, and only once unless it throws. */
export function lazy<T>(create: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: create() }).value;
}
