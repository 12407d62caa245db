import type { Runtime } from '../runtime.ts';
import { findDamage } from './findings/damage.ts';
import { findFreeMemory } from './findings/free-memory.ts';
import { UNREACHABLE_BLOCKS } from './findings/unreachable.ts';

// The heap of C, C++ and Rust, and the C side of any other program.
export const MALLOC: Runtime = {
  name: 'malloc',
  loadReader: async () => (await import('./reader.ts')).READER,
  rules: {
    causes: [UNREACHABLE_BLOCKS],
    amendFindings: (evidence, findings) => [
      ...findings,
      ...findDamage(evidence),
      ...findFreeMemory(evidence),
    ],
  },
};
