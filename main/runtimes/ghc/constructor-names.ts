import type { Category } from '../../../shared/contract.ts';

export interface ConstructorName {
  module: string | null;
  shortName: string;
  category: Category;
  /** It only wraps a primitive object, or is a table that the compiler made. */
  plumbing: boolean;
}

const BOXES: Record<string, string> = {
  'I#': 'Int',
  'W#': 'Word',
  'C#': 'Char',
  'D#': 'Double',
  'F#': 'Float',
  IS: 'Integer',
  IP: 'Integer',
  IN: 'Integer',
  NS: 'Natural',
  NB: 'Natural',
  ...Object.fromEntries(
    [8, 16, 32, 64].flatMap((bits) => [
      [`I${bits}#`, `Int${bits}`],
      [`W${bits}#`, `Word${bits}`],
    ]),
  ),
};

const WRAPPERS = new Set(['STRef', 'MVar', 'TVar', 'ThreadId', 'Weak', 'PlainPtr', 'MallocPtr']);
const BYTE_STRINGS: Record<string, string> = {
  BS: 'ByteString',
  PS: 'ByteString',
  SBS: 'ShortByteString',
  Text: 'Text',
};

/** Their constructors have names like `Bin`, which say nothing without the container's. */
const CONTAINER = /^Data\.(Map|Set|IntMap|IntSet|HashMap|Sequence|ByteString\.Lazy|Text\.Internal\.Lazy)\b/;
const CHANNEL_CELL = /^Control\.Concurrent\.(?:STM\.TChan\.TCons|Chan\.ChItem)$/;
export const CHANNEL_CELLS = ['TChan.TCons', 'Chan.ChItem'];
const CONTAINER_NAMES: Record<string, string> = {
  Sequence: 'Seq',
  'ByteString.Lazy': 'LazyByteString',
  'Text.Internal.Lazy': 'LazyText',
};

/** The parts of `unit:Module.Name`. Null for one of the runtime's own constructors. */
export function splitConstructor(fullName: string): { unit: string; module: string; name: string } | null {
  const match = /^([^:]*):((?:\p{Lu}[\p{L}\p{N}_']*\.)+)(.+)$/u.exec(fullName);
  return match && { unit: match[1], module: match[2].slice(0, -1), name: match[3] };
}

/** Takes `unit:Module.Name`, or the bare name of one of the runtime's own constructors. */
export function describeConstructor(fullName: string): ConstructorName {
  const parts = splitConstructor(fullName);
  if (!parts) {
    const isSrt = /^SRT_\d+$|^SRT$/.test(fullName);
    return {
      module: null,
      shortName: isSrt ? 'globals used' : fullName,
      category: 'runtime',
      plumbing: isSrt,
    };
  }
  const { module, name } = parts;
  const named = (shortName: string, category: Category = 'data'): ConstructorName => ({
    module,
    shortName,
    category,
    plumbing: false,
  });

  const container = CONTAINER.exec(module)?.[1];
  if (container) return named(`${CONTAINER_NAMES[container] ?? container}.${name}`, 'collection');
  if (/^Data\.(ByteString|Text)\b/.test(module) && Object.hasOwn(BYTE_STRINGS, name))
    return named(BYTE_STRINGS[name], 'bytes');
  if (CHANNEL_CELL.test(`${module}.${name}`))
    return named(`${module.split('.').at(-1)}.${name}`, 'collection');
  if (!module.startsWith('GHC.')) return named(name);
  if (name === ':') return named('list', 'collection');
  if (name.startsWith('(,')) return named(`tuple ${name}`);
  if (WRAPPERS.has(name)) return { ...named(`${name} box`), plumbing: true };
  return named(Object.hasOwn(BOXES, name) ? BOXES[name] : name);
}
