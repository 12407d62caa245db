import { interpreter, type Runtime } from '../runtime.ts';

export const ART: Runtime = {
  name: 'Java',
  ownsFrame: ({ module }) => /^libartd?\.so/.test(module),
  loadReader: async () => interpreter((await import('./stacks.ts')).readArtStacks),
};
