// Only large columns are really freed, and the fixtures are small. With the threshold at zero, a column that is
// used after its release gives wrong answers in the tests, as it would on a large heap.
import { vi } from 'vitest';

vi.mock('../main/models/release-threshold.ts', () => ({ MIN_RELEASED_BYTES: 0 }));
