import type { Runtime } from '../runtime.ts';

export const GO: Runtime = {
  name: 'Go',
  loadReader: async () => (await import('./reader.ts')).READER,
};
