import { createRequire } from 'node:module';
import type * as Lzma from '@napi-rs/lzma';
import { InputError } from '../../shared/input/problems.ts';

/** npm silently leaves out this module's binary when it runs on an older Node. */
export function loadLzma(): typeof Lzma {
  try {
    return createRequire(import.meta.url)('@napi-rs/lzma') as typeof Lzma;
  } catch {
    throw new InputError(
      'the xz decoder is not installed. Install Stillframe again with Node 24.12 or later.',
    );
  }
}
