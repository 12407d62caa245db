// Turns the linker names of C, C++ and Rust into the names that people wrote.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { lazy } from '../../shared/lazy.ts';
import { shortName } from './short-name.ts';

export interface FunctionName {
  full: string;
  short: string;
}

interface Bindings {
  __wbg_set_wasm(exports: unknown): void;
  demangle_any(name: string): string;
}

/** What the compiler appends to the parts and specialised copies of a function. */
const CLONE_SUFFIX =
  /(?:\.(?:cold|isra|part|constprop|lto_priv|localalias|llvm|__uniq|specialized)(?:\.\d+)*)+$/;
const MAX_MANGLED_LENGTH = 2 ** 14;

/** The package's own entry imports its WebAssembly as a module, which neither Node nor Vite does on demand. */
const library = lazy(() => {
  const require = createRequire(import.meta.url);
  const bindings = require('gecko-profiler-demangle/index_bg.js') as Bindings;
  const code = new WebAssembly.Module(readFileSync(require.resolve('gecko-profiler-demangle/index_bg.wasm')));
  const { exports } = new WebAssembly.Instance(code, { './index_bg.js': { ...bindings } });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return bindings;
});

export function isMangled(symbol: string): boolean {
  return /^_[ZR]/.test(symbol);
}

export function withoutCloneSuffix(symbol: string): string {
  return symbol.length > MAX_MANGLED_LENGTH ? symbol : symbol.replace(CLONE_SUFFIX, '');
}

export function demangle(symbol: string): FunctionName {
  if (symbol.length > MAX_MANGLED_LENGTH) return { full: symbol, short: symbol };
  const stem = withoutCloneSuffix(symbol);
  // LLVM's numbers only keep names apart.
  const suffix = symbol.slice(stem.length).replace(/\.(?:llvm|__uniq)\.\d+/g, '');
  if (isMangled(stem)) {
    const name = library().demangle_any(stem);
    const clones = suffix.replace(/\.\w+(?:\.\d+)*/g, ' [clone $&]');
    return { full: name + clones, short: shortName(name) };
  }
  return { full: stem + suffix, short: stem };
}
