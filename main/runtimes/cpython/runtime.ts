import { interpreter, type Runtime } from '../runtime.ts';

export const CPYTHON: Runtime = {
  name: 'Python',
  // The standard library's extension modules are built from its `Modules` folder, and `ctypes` calls through libffi.
  ownsFrame: ({ module, file }) =>
    /^(?:(?:lib)?python\d|libffi\b)/i.test(module) ||
    (module.includes('.cpython-') && /(^|\/)Modules\//.test(file)),
  loadReader: async () => interpreter((await import('./stacks.ts')).readPythonStacks),
};
