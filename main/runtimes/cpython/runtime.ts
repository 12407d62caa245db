import type { Runtime } from '../runtime.ts';
import { DUMPED_THREAD_RULES } from './threads/dumped-rules.ts';
import { TASK_RULES } from './threads/task-rules.ts';
import { PYTHON_CAUSES } from './findings/causes.ts';
import { withCRemedy } from './findings/held-by-c.ts';
import { searchImporters } from './findings/source-search.ts';
import { findUnusedMemory } from './findings/unused-memory.ts';
import { PYTHON_FRAMES } from './profile-frames.ts';

export const CPYTHON: Runtime = {
  name: 'Python',
  // The standard library's extension modules are built from its `Modules` folder, and `ctypes` calls through libffi.
  ownsFrame: ({ module, file }) =>
    /^(?:(?:lib)?python\d|libffi\b)/i.test(module) ||
    (module.includes('.cpython-') && /(^|\/)Modules\//.test(file)),
  loadReader: async () => (await import('./reader.ts')).READER,
  rules: {
    frames: PYTHON_FRAMES,
    threads: TASK_RULES,
    causes: PYTHON_CAUSES,
    searchSource: searchImporters,
    amendFindings: (evidence, findings) => [
      ...findings.map((finding) => withCRemedy(evidence, finding)),
      ...findUnusedMemory(evidence),
    ],
  },
};

/** In a core, Python's threads are native ones. In a dump as text they are a kind of their own. */
export const PYTHON_TEXT: Runtime = { name: 'Python', rules: { threads: DUMPED_THREAD_RULES } };
