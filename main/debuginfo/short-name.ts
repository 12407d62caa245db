/** Operators and arrows, whose brackets close nothing; fixed phrases; a closing parenthesis with its qualifiers. */
const TOKEN =
  /operator ?(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?)|->|\(anonymous namespace\)|\[abi:\w+\]|\)(?: const| volatile| &&?)*|[\w$]+|./gs;

/** In Go, brackets hold a method's receiver or a generic's types, and no name has parameters. */
const GO_NAME = /^(?:(?:go|type):(?!:)|[\w./%~-]+\.(?:\(|\w+\[))/;

/** A demangled C++ or Rust name without its parameters, template arguments and qualifiers. */
export function shortName(name: string): string {
  if (GO_NAME.test(name)) return name;
  const parts: string[] = [];
  const open: { bracket: string; kept: boolean }[] = [];
  for (const { 0: token, index } of name.matchAll(TOKEN)) {
    const innermost = open.at(-1);
    const kept = innermost?.kept ?? true;
    // Between parentheses that are dropped, an angle bracket may be a comparison.
    const anglesCount = kept || innermost?.bracket !== '(';
    if (token === '(' || (token === '<' && anglesCount)) {
      // In Rust, `<Type as Trait>::method` and `<impl Type>` are part of the path, as is a tuple inside them.
      const startsType = parts.length === 0 || (open.length > 0 && /^[<([& ]$/.test(parts[parts.length - 1]));
      const isPath = kept && (startsType || (name.startsWith('<impl ', index) && parts.at(-1) === ':'));
      open.push({ bracket: token, kept: isPath });
      if (isPath) parts.push(token);
      else while (kept && /^[: ]$/.test(parts.at(-1) ?? '')) parts.pop();
    } else if (token.startsWith(')') || (token === '>' && anglesCount)) {
      if (open.pop()?.kept) parts.push(token);
    } else if (kept && !token.startsWith('[abi:')) parts.push(token);
  }
  return parts.join('') || name;
}
