import { LRUCache } from 'lru-cache';

type Key = string | number | boolean;

/**
 * Caches a function's results. Above `capacity` the least recently used is dropped, so `Infinity` keeps all
 * and 0 none. An argument that is an object must be plain data, and is compared as JSON.
 */
export function memoize<Argument extends Key | object | null, T>(
  capacity: number,
  compute: (argument: Argument) => T,
): (argument: Argument) => T {
  if (capacity === 0) return compute;
  // Results are boxed, since they may be undefined.
  const results =
    capacity === Infinity ? new Map<Key, { value: T }>() : new LRUCache<Key, { value: T }>({ max: capacity });
  return (argument) => {
    const key: Key = typeof argument === 'object' ? JSON.stringify(argument) : argument;
    let result = results.get(key);
    if (!result) results.set(key, (result = { value: compute(argument) }));
    return result.value;
  };
}
