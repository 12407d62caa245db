// What runtimes put in a perf map besides a function's name.
import { type SourceLocation, wholeLine } from '../../../shared/source/location.ts';

/** V8 marks each tier's copy of a function, as in `JS:*fib /app/main.js:1:13`. */
const V8 = /^(?:JS|LazyCompile|Function|Script|Eval):[~^+*]?'?(.{0,512}?) ((?:\/|\w+:).*?):(\d+)(?::\d+)?$/;
/** `py::Cart.add:/app/cart.py`, from `python -X perf`. */
const PYTHON = /^py::([^:]+):(.+)$/;

/** `Lshop/Cart;::add` or `shop.Cart::add`, perhaps with a signature. C++'s `operator->` leaves no such parts. */
const JAVA_METHOD = /^[\p{L}\d_$/.;]+::[\p{L}\d_$<>]+(?:\(\S*\)\S+)?$/u;

/** perf-map-agent names inlined code `outer->inner`, or `inner in outer`. Gives the methods, innermost first. */
export function inlinedChain(text: string): string[] {
  const methods = text.includes('->') ? text.split('->').reverse() : text.split(' in ');
  return methods.length > 1 && methods.every((method) => JAVA_METHOD.test(method)) ? methods : [text];
}

export interface GeneratedName {
  name: string;
  /** The same for every copy of one function. */
  fullName: string;
  location: SourceLocation | null;
}

export function parseGeneratedName(text: string): GeneratedName {
  const script = V8.exec(text);
  if (!script) return { name: PYTHON.exec(text)?.[1] ?? text, fullName: text, location: null };
  const name = script[1] || '(anonymous)';
  const file = script[2].replace(/^file:\/\//, '');
  return { name, fullName: `${name} ${file}:${script[3]}`, location: wholeLine(file, Number(script[3])) };
}
