// The imports and type declarations of a Haskell module. What is not understood is left out.
import { DIRECTIVE, indexOf, readTokens, split, type Token } from './tokens.ts';

/** `head` is a name as it was written, or `->`, `[]`, `()` for any tuple, or `?` for what was not understood. */
export interface Type {
  head: string;
  args: Type[];
}

export interface DeclaredField {
  name: string | null;
  type: Type;
  /** Null without `!` or `~`. */
  isStrict: boolean | null;
  /** Null without a pragma. */
  unpack: boolean | null;
}

export interface DeclaredConstructor {
  name: string;
  /** Each is a dictionary before the fields, but an equality may take no room. */
  constraints: { isEquality: boolean }[];
  fields: DeclaredField[];
  /** It may have existential types, which prevent unpacking. */
  isQuantified: boolean;
}

export interface Declaration {
  /** Empty for an instance of a family. */
  name: string;
  parameters: string[];
  /** Of a synonym or newtype: the type that it is at run time. */
  same: Type | null;
  /** Null if they were not understood. */
  constructors: DeclaredConstructor[] | null;
}

export interface Import {
  module: string;
  alias: string;
  isQualified: boolean;
  admits(name: string): boolean;
}

export interface HaskellModule {
  name: string;
  /** Extensions and flags from its pragmas. */
  options: string[];
  imports: Import[];
  declarations: Declaration[];
}

export const UNKNOWN: Type = { head: '?', args: [] };
const MARKS = ['!', '~', '#UNPACK', '#NOUNPACK'];

const isName = ({ text }: Token): boolean => /^[\p{L}_]/u.test(text);
const has = (tokens: Token[], text: string): boolean => indexOf(tokens, text) >= 0;
/** An operator is named without its brackets. */
const nameOf = ({ text, inner }: Token): string => inner?.at(0)?.text ?? text;

function readType(tokens: Token[]): Type {
  // Like a variable, it is one pointer to anything.
  if (has(tokens, 'forall') || has(tokens, '=>')) return { head: 'polymorphic', args: [] };
  if (has(tokens, '->')) return { head: '->', args: [] };
  if (tokens.length === 0 || tokens.some(({ text }) => /^[:`#+*<>|&~.]/.test(text))) return UNKNOWN;
  const [first, ...rest] = tokens;
  const args = rest.map((token) => readType([token]));
  if (first.text === '[') return { head: '[]', args: [] };
  if (!first.inner) return isName(first) ? { head: first.text, args } : UNKNOWN;
  const parts = first.inner.length === 0 ? [] : split(first.inner, ',').map(readType);
  if (first.inner.at(0)?.text.startsWith('#')) return { head: '(#', args: [] };
  return parts.length === 1
    ? { ...parts[0], args: [...parts[0].args, ...args] }
    : { head: '()', args: parts };
}

function readField(name: string | null, tokens: Token[]): DeclaredField {
  const start = tokens.findIndex(({ text }) => !MARKS.includes(text));
  const marks = tokens.slice(0, start);
  const either = (yes: string, no: string): boolean | null =>
    has(marks, yes) ? true : has(marks, no) ? false : null;
  return {
    name,
    type: readType(tokens.slice(start)),
    isStrict: either('!', '~'),
    unpack: either('#UNPACK', '#NOUNPACK'),
  };
}

/** `a, b :: !Int, c :: Text`. */
function readRecord(tokens: Token[]): DeclaredField[] {
  let names: string[] = [];
  return split(tokens, ',').flatMap((part) => {
    if (part.length > 0) names.push(nameOf(part[0]));
    if (!has(part, '::')) return [];
    const fields = names.map((name) => readField(name, part.slice(indexOf(part, '::') + 1)));
    names = [];
    return fields;
  });
}

/** Takes `forall a. Show a =>` off the front. */
function readContext(tokens: Token[]): Omit<DeclaredConstructor, 'name' | 'fields'> & { rest: Token[] } {
  const isQuantified = tokens.at(0)?.text === 'forall';
  const contexts = split(tokens.slice(isQuantified ? indexOf(tokens, '.') + 1 : 0), '=>');
  const rest = contexts.pop() ?? [];
  const constraints = contexts
    .flatMap((context) =>
      context.length === 1 && context[0].inner ? split(context[0].inner, ',') : [context],
    )
    .filter((constraint) => constraint.length > 0)
    .map((constraint) => ({ isEquality: has(constraint, '~') || has(constraint, '~~') }));
  return { constraints, rest, isQuantified: isQuantified || constraints.length > 0 };
}

function readConstructor(tokens: Token[]): DeclaredConstructor[] {
  const { rest, ...context } = readContext(tokens);
  if (rest.length === 0) return [];
  const at = rest.findIndex(({ text }) => text === '`' || text.startsWith(':'));
  if (at > 0) {
    const isQuoted = rest[at].text === '`';
    const sides = [rest.slice(0, at), rest.slice(at + (isQuoted ? 3 : 1))];
    const name = rest.at(at + Number(isQuoted))?.text ?? '';
    return [{ ...context, name, fields: sides.map((side) => readField(null, side)) }];
  }
  const [name, record] = [nameOf(rest[0]), rest.at(1)];
  if (record?.text === '{') return [{ ...context, name, fields: readRecord(record.inner ?? []) }];
  const fields: DeclaredField[] = [];
  for (let start = 1, end = 1; end < rest.length; end++) {
    if (!MARKS.includes(rest[end].text)) fields.push(readField(null, rest.slice(start, (start = end + 1))));
  }
  return [{ ...context, name, fields }];
}

/** The signatures after `where`. Each starts with the names before a `::`. */
function readSignatures(body: Token[]): DeclaredConstructor[] {
  const tokens = (body.at(0)?.text === '{' ? (body[0].inner ?? []) : body).filter(({ text }) => text !== ';');
  const parts = split(tokens, '::');
  const names = parts.slice(0, -1).map((part) => {
    let start = part.length - 1;
    while (start >= 2 && part[start - 1].text === ',') start -= 2;
    return part.splice(start).filter(({ text }) => text !== ',');
  });
  return names.flatMap((same, at) => {
    const { rest, constraints } = readContext(parts[at + 1]);
    const fields =
      rest.at(0)?.text === '{'
        ? readRecord(rest[0].inner ?? [])
        : split(rest, '->')
            .slice(0, -1)
            .map((part) => readField(null, has(part, '%') ? part.slice(0, indexOf(part, '%')) : part));
    return same.map((name) => ({ name: nameOf(name), constraints, fields, isQuantified: true }));
  });
}

function readDeclaration([keyword, ...all]: Token[]): Declaration[] {
  const [tokens] = split(all, 'deriving');
  const start = tokens.findIndex(({ text }) => text === '=' || text === 'where');
  const head = split(tokens.slice(0, Math.max(0, start)), '=>').at(-1) ?? [];
  if (head.length === 0 || head[0].text === 'family') return [];
  const [[name, ...parameters], body] = [split(head, '::')[0].map(nameOf), tokens.slice(start + 1)];
  const declared = { name: name === 'instance' ? '' : name, parameters, same: null, constructors: null };
  // Which branch was compiled is not known.
  if (has(tokens, DIRECTIVE)) return [declared];
  if (keyword.text === 'type') return [{ ...declared, same: readType(body) }];
  const constructors =
    tokens[start].text === '=' ? split(body, '|').flatMap(readConstructor) : readSignatures(body);
  if (keyword.text === 'data') return [{ ...declared, constructors }];
  return [{ ...declared, same: constructors.at(0)?.fields.at(0)?.type ?? UNKNOWN }];
}

function readImport(tokens: Token[]): Import {
  const [module = '', alias = module] = tokens
    .map(({ text }) => text)
    .filter((text) => /^\p{Lu}/u.test(text));
  const listed = tokens.find(({ inner }) => inner)?.inner;
  return {
    module,
    alias,
    isQualified: has(tokens, 'qualified'),
    admits: (name) => !listed || has(listed, name) !== has(tokens, 'hiding'),
  };
}

/** `text` has `\n` for line ends. */
export function readModule(text: string): HaskellModule {
  const { statements, options } = readTokens(text);
  const starting = (...words: string[]): Token[][] =>
    statements.filter((tokens) => words.includes(tokens.at(0)?.text ?? ''));
  return {
    name: starting('module').at(0)?.at(1)?.text ?? 'Main',
    options,
    imports: starting('import').map(readImport),
    declarations: starting('data', 'newtype', 'type').flatMap(readDeclaration),
  };
}
