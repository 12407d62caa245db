import { interpreter, type Runtime } from '../runtime.ts';

export const CPYTHON: Runtime = {
  name: 'Python',
  ownsFrame: ({ module }) => /^(?:lib)?python\d/i.test(module),
  loadReader: async () => interpreter((await import('./stacks.ts')).readPythonStacks),
};
