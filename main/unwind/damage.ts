import { InputError } from '../../shared/problems.ts';

/** Damage costs only the rules that it touches. */
export function unlessDamaged<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
