// What crosses between a thread and its workers.
import type { Progress } from '../../shared/input/ingest.ts';
import { InputError, type Remedy } from '../../shared/input/problems.ts';

export interface Order {
  task: string;
  input: unknown;
}

/** Structured cloning would lose an error's class and its own fields. */
export interface Failure {
  name: string;
  message: string;
  stack?: string;
  code?: string;
  remedy?: Remedy;
  isInputError: boolean;
}

export type Report = { progress: Progress } | { output: unknown } | { failure: Failure };

export function failureOf(thrown: unknown): Failure {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const { name, message, stack, code, remedy } = error as Error & Pick<Failure, 'code' | 'remedy'>;
  return { name, message, stack, code, remedy, isInputError: error instanceof InputError };
}

export function errorOf({ isInputError, message, remedy, ...rest }: Failure): Error {
  const error = isInputError
    ? new InputError(message, remedy)
    : rest.name === 'RangeError'
      ? new RangeError(message)
      : new Error(message);
  return Object.assign(error, rest);
}

/** How deep in an output its columns can lie. */
const MAX_DEPTH = 4;

/** The buffers of the typed arrays in an output, which move instead of being copied. */
export function buffersIn(value: unknown, found = new Set<ArrayBuffer>(), depth = 0): Set<ArrayBuffer> {
  // A small Buffer is a slice of a pool that Node keeps.
  if (ArrayBuffer.isView(value))
    return value.buffer instanceof ArrayBuffer && !Buffer.isBuffer(value) ? found.add(value.buffer) : found;
  if (typeof value === 'object' && value !== null && depth < MAX_DEPTH)
    for (const part of Object.values(value)) buffersIn(part, found, depth + 1);
  return found;
}
