const WORDS = /[^\s\0"]+/g;
const BREAK = /[\s\0"]/;

/** Replaces whole phrases wherever they stand between spaces, quotes or NULs, the longest first. */
export function phraseReplacer(replacements: Map<string, string>): (text: string) => string {
  const phrases = new Map<string, string>();
  /** By first word. */
  const lengths = new Map<string, Set<number>>();
  for (const [given, replacement] of replacements) {
    const start = given.search(WORDS);
    if (start < 0) continue;
    const phrase = given.slice(start);
    const [first] = phrase.split(BREAK, 1);
    phrases.set(phrase, replacement);
    lengths.set(first, (lengths.get(first) ?? new Set<number>()).add(phrase.length));
  }
  return (text) => {
    let [result, done] = ['', 0];
    for (const { 0: word, index } of text.matchAll(WORDS)) {
      if (index < done) continue;
      let end = index;
      for (const length of lengths.get(word) ?? []) {
        const stop = index + length;
        if (
          stop > end &&
          stop <= text.length &&
          BREAK.test(text[stop] ?? ' ') &&
          phrases.has(text.slice(index, stop))
        )
          end = stop;
      }
      if (end === index) continue;
      result += `${text.slice(done, index)}${phrases.get(text.slice(index, end))}`;
      done = end;
    }
    return result + text.slice(done);
  };
}
