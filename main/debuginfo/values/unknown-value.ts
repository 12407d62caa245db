// Why a value cannot be shown. It is "optimised out" only where the compiler has described no way to it.
import { InputError } from '../../../shared/input/problems.ts';

const TEXTS = {
  'optimised out': 'optimised out',
  missing: 'not in the dump',
  register: 'its register was not recovered',
  reused: 'a call may have reused its register',
  synthetic: 'a pointer that exists only in the source',
  unsupported: 'Stillframe cannot read its location',
  untyped: 'its type is not described',
  damaged: 'its debug information is damaged',
  unsound: 'not initialised, or damaged',
};

export type Reason = keyof typeof TEXTS;

export class UnknownValue extends Error {
  readonly reason: Reason;

  constructor(reason: Reason) {
    super(TEXTS[reason]);
    this.reason = reason;
  }

  get text(): string {
    return `<${this.message}>`;
  }
}

export function attempt<T>(read: () => T): T | UnknownValue {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnknownValue) return error;
    if (error instanceof InputError) return new UnknownValue('damaged');
    throw error;
  }
}
