// Watches what is allocated in this thread. Memory that is never written would not show in the process's size.

let largest = { bytes: 0, stack: '' };

function note(count: unknown, width = 1): void {
  if (typeof count === 'number' && count * width > largest.bytes)
    largest = { bytes: count * width, stack: new Error().stack! };
}

for (const name of ['Uint8Array', 'Uint16Array', 'Int32Array', 'Uint32Array', 'Float64Array'] as const) {
  globalThis[name] = new Proxy(globalThis[name], {
    construct: (type, args) => (note(args[0], type.BYTES_PER_ELEMENT), new type(...args)),
  });
}
for (const [holder, name] of [
  [Buffer, 'alloc'],
  [Buffer, 'allocUnsafe'],
  [Buffer, 'allocUnsafeSlow'],
  [ArrayBuffer.prototype, 'transfer'],
]) {
  holder[name] = new Proxy(holder[name], {
    apply: (call, self, args) => (note(args[0]), call.apply(self, args)),
  });
}

/** Since the last call. */
export function largestAllocation() {
  const found = largest;
  largest = { bytes: 0, stack: '' };
  return found;
}
