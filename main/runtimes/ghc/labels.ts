import { namedLabel } from '../../models/heap.ts';

const TEXTS = {
  none: '',
  value: 'value',
  code: 'global used by its code',
  function: 'function',
  selectee: 'selectee',
  frame: 'frame',
  stack: 'stack',
  label: 'label',
  queue: 'wait queue',
  next: 'next',
  blockedOn: 'blocked on',
  transaction: 'transaction',
  exceptions: 'pending exceptions',
  waiters: 'threads waiting for its thunks',
  register: 'register (guessed)',
  tvar: 'TVar read',
  expected: 'value read',
  written: 'value to write',
  key: 'key',
  finalizer: 'finalizer',
  weakPointer: 'weak pointer',
  region: 'compact region',
  pinnedBlock: 'pinned block',
};

export const LABEL_NAMES = Object.values(TEXTS);

/** The edge label for each kind of reference that is not a numbered field. */
export const LABEL = Object.fromEntries(
  Object.keys(TEXTS).map((key, index) => [key, namedLabel(index)]),
) as Record<keyof typeof TEXTS, number>;
