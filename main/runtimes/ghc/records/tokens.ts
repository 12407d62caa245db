// Enough of Haskell's lexical syntax to find a module's declarations.

/** A word or an operator. An opening bracket has what it encloses. */
export interface Token {
  text: string;
  inner?: Token[];
}

/** Stands for a line of the C preprocessor within a statement, except before a `deriving` clause. */
export const DIRECTIVE = '#directive';
const MAX_NESTING = 50;

const LEXEME = new RegExp(
  [
    String.raw`(?<directive>^#(?:\\\n|.)*)`,
    String.raw`(?<skipped>\s+|--+(?![!#$%&*+./<=>?@\\^|~:-]).*)`,
    String.raw`\{-#(?<pragma>[^]{0,10000}?)#-\}`,
    String.raw`\{-`,
    String.raw`"(?:[^"\\\n]|\\\s+\\|\\.)*"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'`,
    String.raw`(?:\p{Lu}[\p{L}\p{N}_']*\.)*[\p{L}\p{N}_][\p{L}\p{N}_']*#*`,
    String.raw`[!#$%&*+./<=>?@\\^|~:-]+|[^]`,
  ].join('|'),
  'muy',
);
const SPELLINGS = new Map(Object.entries({ '∷': '::', '→': '->', '⊸': '->', '⇒': '=>', '∀': 'forall' }));

function endOfComment(text: string, start: number): number {
  const marks = /\{-|-\}/g;
  marks.lastIndex = start;
  for (let depth = 1, mark; (mark = marks.exec(text));)
    if ((depth += mark[0] === '{-' ? 1 : -1) === 0) return marks.lastIndex;
  return text.length;
}

/** What starts in the first column, with the indented lines after it; and the words of the file's pragmas. */
export function readTokens(text: string): { statements: Token[][]; options: string[] } {
  const statements: Token[][] = [[]];
  const options: string[] = [];
  const lexeme = new RegExp(LEXEME);
  let open = [statements[0]];
  let followsDirective = false;
  for (let match; (match = lexeme.exec(text));) {
    const { directive, skipped, pragma } = match.groups as Record<string, string | undefined>;
    let word = SPELLINGS.get(match[0]) ?? match[0];
    followsDirective ||= directive !== undefined;
    if (word === '{-') lexeme.lastIndex = endOfComment(text, lexeme.lastIndex);
    if (word === '{-' || (directive ?? skipped) !== undefined) continue;
    if (pragma !== undefined) {
      const [name, ...rest] = pragma.trim().split(/[\s,]+/);
      word = `#${name.toUpperCase()}`;
      if (word === '#LANGUAGE' || word === '#OPTIONS_GHC') options.push(...rest);
      if (!word.endsWith('UNPACK')) continue;
    }
    if (text[match.index - 1] === '\n') statements.push((open = [[]])[0]);
    else if (followsDirective && word !== 'deriving') open[0].push({ text: DIRECTIVE });
    followsDirective = false;

    const token: Token = { text: word };
    if (/^[)\]}]$/.test(word) && open.length > 1) open.pop();
    else open[open.length - 1].push(token);
    if (/^[([{]$/.test(word) && open.length < MAX_NESTING) open.push((token.inner = []));
  }
  return { statements, options };
}

export const indexOf = (tokens: Token[], text: string): number =>
  tokens.findIndex((token) => token.text === text);

export function split(tokens: Token[], separator: string): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === separator) parts.push([]);
    else parts[parts.length - 1].push(token);
  }
  return parts;
}
