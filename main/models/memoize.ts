/**
 * Caches a function's results. Above `capacity` the least recently used is dropped, so `Infinity` keeps all
 * and 0 none. An argument that is an object must be plain data, and is compared as JSON.
 */
export function memoize<Argument, T>(
  capacity: number,
  compute: (argument: Argument) => T,
): (argument: Argument) => T {
  if (capacity === 0) return compute;
  const results = new Map<unknown, T>();
  return (argument) => {
    const key = typeof argument === 'object' ? JSON.stringify(argument) : argument;
    let result = results.get(key);
    if (result === undefined && !results.has(key)) results.set(key, (result = compute(argument)));
    else if (capacity < Infinity && results.delete(key)) results.set(key, result as T);
    if (results.size > capacity) results.delete(results.keys().next().value);
    return result as T;
  };
}
