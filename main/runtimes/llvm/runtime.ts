import { interpreter, type Runtime } from '../runtime.ts';

export const LLVM: Runtime = {
  name: 'LLVM shadow-stack',
  loadReader: async () => interpreter((await import('./root-chain.ts')).readRootChain),
};
