// Runs the C++ and Rust demangler, which is WebAssembly. The package's own entry imports that as a module,
// which cannot be done on demand, so it is put together here.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { lazy } from '../../shared/util/lazy.ts';
import { BufferSource } from '../io/byte-sources.ts';
import { Cursor } from '../io/cursor.ts';

interface Bindings {
  __wbg_set_wasm(exports: Exports): void;
  demangle_any(name: string): string;
}

interface Exports {
  memory: { grow(pages: number): void };
  __wbindgen_start(): void;
}

/** TypeScript declares it only for browsers. */
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Exports };
};

const WASM_HEADER_BYTES = 8;
const MEMORY_SECTION = 5;
/** Of 64 KiB. Both numbers fit one byte of LEB128. */
const MIN_PAGES = 32;
const MAX_PAGES = 127;

/** A short C++ name can refer back to itself until it spells gigabytes, and the library sets no limit. */
function withMemoryLimit(code: Buffer): Buffer {
  const cursor = new Cursor(new BufferSource(code), WASM_HEADER_BYTES);
  while (cursor.u8() !== MEMORY_SECTION) cursor.position = cursor.uleb() + cursor.position;
  const before = code.subarray(0, cursor.position);
  const after = code.subarray(cursor.uleb() + cursor.position);
  const oneBoundedMemory = [1, 1, MIN_PAGES, MAX_PAGES];
  return Buffer.concat([before, Buffer.of(oneBoundedMemory.length, ...oneBoundedMemory), after]);
}

const library = lazy(() => {
  const require = createRequire(import.meta.url);
  const code = readFileSync(require.resolve('gecko-profiler-demangle/index_bg.wasm'));
  return {
    bindings: require('gecko-profiler-demangle/index_bg.js') as Bindings,
    module: new WebAssembly.Module(withMemoryLimit(code)),
  };
});

// eslint-disable-next-line no-restricted-syntax -- The library's bindings hold one instance for each thread.
let running: Exports | null = null;

/** A name that cannot be demangled comes back as it is. */
export function runDemangler(symbol: string): string {
  const { bindings, module } = library();
  if (!running) {
    running = new WebAssembly.Instance(module, { './index_bg.js': { ...bindings } }).exports;
    bindings.__wbg_set_wasm(running);
    running.__wbindgen_start();
  }
  try {
    const name = bindings.demangle_any(symbol);
    // The library takes the underscore off a name that it cannot read.
    return `_${name}` === symbol ? symbol : name;
  } catch {
    // A trap spoils the instance. Growing its memory makes the bindings drop their view of it.
    running.memory.grow(0);
    running = null;
    return symbol;
  }
}
