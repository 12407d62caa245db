export interface Piece {
  kind: 'words' | 'code' | 'place';
  text: string;
}

/** Splits a finding's text at its `backticked` names, and where it mentions `place`. */
export function piecesOf(text: string, place?: string): Piece[] {
  return text.split(/`([^`]+)`/).flatMap((part, index): Piece[] => {
    if (index % 2 === 1) return [{ kind: 'code', text: part }];
    const at = place ? part.indexOf(place) : -1;
    // Main.hs:2 is not mentioned by Main.hs:20.
    if (!place || at < 0 || /\d/.test(part.charAt(at + place.length))) return [{ kind: 'words', text: part }];
    return [
      { kind: 'words', text: part.slice(0, at) },
      { kind: 'place', text: place },
      { kind: 'words', text: part.slice(at + place.length) },
    ];
  });
}
