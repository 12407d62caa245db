/** Operators, whose brackets close nothing; Rust's arrow; and single brackets. */
const TOKEN =
  /(?<![\w$])operator ?(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?)|->|\(anonymous namespace\)|\[abi:\w+\]|[<>()]|[^<>()[o-]+|./gs;

/** A demangled C++ or Rust name without its parameters, template arguments and qualifiers. */
export function shortName(name: string): string {
  let short = '';
  /** For each open bracket, whether its contents are kept. */
  const open: { bracket: string; kept: boolean }[] = [];
  let afterParameters = false;
  for (const { 0: token, index } of name.matchAll(TOKEN)) {
    const innermost = open.at(-1);
    const kept = innermost?.kept ?? true;
    // Between parentheses an angle bracket may be a comparison.
    const isAngle = (token === '<' || token === '>') && innermost?.bracket !== '(';
    if (token === '(' || (isAngle && token === '<')) {
      // In Rust, `<Type as Trait>::method` and `<impl Type>` are part of the path, as is a tuple there.
      const isPath =
        kept &&
        (token === '<'
          ? /(?:^|[<&[]|&mut )$/.test(short.slice(-5)) || name.startsWith('<impl ', index)
          : open.length > 0 && /[<& ]$/.test(short));
      open.push({ bracket: token, kept: isPath });
      if (isPath) short += token;
      else if (kept) short = short.replace(/(?:::| )$/, '');
    } else if (token === ')' || isAngle) {
      if (open.pop()?.kept) short += token;
      else afterParameters = token === ')' && open.length === 0;
    } else if (kept && !token.startsWith('[abi:')) {
      short += afterParameters ? token.replace(/^(?: const| volatile| ?&&?)+/, '') : token;
      afterParameters = false;
    }
  }
  return short || name;
}
