/** Keeps what is found for each address; or, for a walk whose memory must stay flat, nothing. */
export function memo<T>(isKept: boolean, find: (address: number) => T): (address: number) => T {
  if (!isKept) return find;
  const found = new Map<number, T>();
  return (address) => {
    let value = found.get(address);
    if (value === undefined && !found.has(address)) found.set(address, (value = find(address)));
    return value as T;
  };
}
