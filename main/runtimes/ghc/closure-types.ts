import type { Category } from '../../../shared/contract.ts';

/** How a closure's words are laid out, which is all that a reader must know of its type. */
export type Shape =
  | 'plain'
  | 'thunk'
  | 'selector'
  | 'indirection'
  | 'application'
  | 'suspended-stack'
  | 'continuation'
  | 'bytecode'
  | 'bytes'
  | 'array'
  | 'small-array'
  | 'weak'
  | 'thread'
  | 'stack'
  | 'transaction-chunk'
  | 'compact'
  | 'locked'
  | 'frame'
  | 'function-frame'
  | 'bytecode-frame';

export interface ClosureType {
  /** As in GHC's ClosureTypes.h. */
  name: string;
  shape: Shape;
  category: Category;
  /** What a Haskell programmer calls it. */
  shortName: string;
}

const sized = (name: string): string =>
  ['', '_1_0', '_0_1', '_2_0', '_1_1', '_0_2'].map((size) => name + size).join(' ');
const arrays = (name: string): string => `${name}_CLEAN ${name}_DIRTY`;
const frozen = (name: string): string => `${name}_FROZEN_DIRTY ${name}_FROZEN_CLEAN`;

// In the order of their numbers, from 1.
const ROWS: [names: string, shape: Shape, category: Category, shortName: string][] = [
  [`${sized('CONSTR')} CONSTR_NOCAF`, 'plain', 'data', 'constructor'],
  [`${sized('FUN')} FUN_STATIC`, 'plain', 'function', 'function'],
  [`${sized('THUNK')} THUNK_STATIC`, 'thunk', 'thunk', 'thunk'],
  ['THUNK_SELECTOR', 'selector', 'thunk', 'selector thunk'],
  ['BCO', 'bytecode', 'function', 'bytecode'],
  ['AP', 'application', 'thunk', 'application thunk'],
  ['PAP', 'application', 'function', 'partial application'],
  ['AP_STACK', 'suspended-stack', 'thunk', 'interrupted thunk'],
  ['IND', 'indirection', 'runtime', 'indirection'],
  ['IND_STATIC', 'indirection', 'global', 'CAF'],
  ['RET_BCO', 'bytecode-frame', 'frame', 'interpreted code'],
  ['RET_SMALL RET_BIG', 'frame', 'frame', 'unnamed code'],
  ['RET_FUN', 'function-frame', 'runtime', 'entering a function'],
  ['UPDATE_FRAME', 'frame', 'runtime', 'evaluating a thunk'],
  ['CATCH_FRAME', 'frame', 'runtime', 'catch'],
  ['UNDERFLOW_FRAME', 'frame', 'runtime', 'older stack'],
  ['STOP_FRAME', 'frame', 'runtime', 'thread start'],
  ['BLOCKING_QUEUE', 'plain', 'runtime', 'thunk wait queue'],
  ['BLACKHOLE', 'indirection', 'runtime', 'entered thunk'],
  ['MVAR_CLEAN MVAR_DIRTY', 'plain', 'mutable', 'MVar'],
  ['TVAR', 'plain', 'mutable', 'TVar'],
  ['ARR_WORDS', 'bytes', 'bytes', 'bytes'],
  [arrays('MUT_ARR_PTRS'), 'array', 'mutable', 'mutable array'],
  [frozen('MUT_ARR_PTRS'), 'array', 'collection', 'array'],
  ['MUT_VAR_CLEAN MUT_VAR_DIRTY', 'plain', 'mutable', 'IORef'],
  ['WEAK', 'weak', 'runtime', 'Weak'],
  ['PRIM', 'plain', 'runtime', 'runtime record'],
  ['MUT_PRIM', 'plain', 'runtime', 'mutable runtime record'],
  ['TSO', 'thread', 'thread', 'thread'],
  ['STACK', 'stack', 'runtime', 'stack'],
  ['TREC_CHUNK', 'transaction-chunk', 'runtime', 'transaction log'],
  ['ATOMICALLY_FRAME', 'frame', 'runtime', 'atomically'],
  ['CATCH_RETRY_FRAME', 'frame', 'runtime', 'orElse'],
  ['CATCH_STM_FRAME', 'frame', 'runtime', 'catchSTM'],
  ['WHITEHOLE', 'locked', 'runtime', 'locked object'],
  [arrays('SMALL_MUT_ARR_PTRS'), 'small-array', 'mutable', 'small mutable array'],
  [frozen('SMALL_MUT_ARR_PTRS'), 'small-array', 'collection', 'small array'],
  ['COMPACT_NFDATA', 'compact', 'bytes', 'compact region'],
  ['CONTINUATION', 'continuation', 'function', 'continuation'],
  ['ANN_FRAME', 'frame', 'runtime', 'annotation'],
];

const TYPES: ClosureType[] = ROWS.flatMap(([names, shape, category, shortName]) =>
  names.split(' ').map((name) => ({ name, shape, category, shortName })),
);

export function closureType(number: number): ClosureType | undefined {
  return TYPES[number - 1];
}

export const isConstructor = ({ name }: ClosureType): boolean => name.startsWith('CONSTR');
export const isFunction = ({ name }: ClosureType): boolean => name.startsWith('FUN');
export const isFrame = ({ shape }: ClosureType): boolean => shape.endsWith('frame');
