/**
 * Keeps apart the stand-ins of texts that differ, so that what was two rows or boxes stays two.
 * `numbered` makes the second and later of one stand-in.
 */
export function distinctStandIns(
  numbered: (standIn: string, number: number) => string,
): (text: string, standIn: string) => string {
  const given = new Map<string, string>();
  const counts = new Map<string, number>();
  return (text, standIn) => {
    if (text === standIn) return text;
    let own = given.get(text);
    if (own === undefined) {
      const number = (counts.get(standIn) ?? 0) + 1;
      counts.set(standIn, number);
      given.set(text, (own = number === 1 ? standIn : numbered(standIn, number)));
    }
    return own;
  };
}
