import type { Named } from '../contract/common.ts';

/** Tests, ignoring case, whether some text is part of a name, module or `file:line`. */
export function matcher(text: string): (item: Named) => boolean {
  const wanted = text.trim().toLowerCase();
  return ({ name, fullName, module, location }) =>
    [name, fullName, module, location && `${location.file}:${location.line}`].some((part) =>
      part?.toLowerCase().includes(wanted),
    );
}

/** What a function is coloured and collapsed by: its module, or failing that its file. */
export function moduleOf({ module, location }: Pick<Named, 'module' | 'location'>): string | null {
  return module ?? location?.file ?? null;
}

/** Only the fields that the contract has, so that no more crosses to the window. */
export function named({ name, fullName, category, module, location, approximate }: Named): Named {
  return { name, fullName, category, module, location, approximate };
}

/** A name with no module and no place. */
export function plainName(name: string, category: Named['category'] = 'root'): Named {
  return { name, fullName: name, category, module: null, location: null, approximate: false };
}

/** A name from the program, as a finding's text marks it. */
export const code = (name: string): string => `\`${name.replaceAll('`', 'ʼ')}\``;

export const nameText = ({ name, approximate }: Named): string =>
  `${code(name)}${approximate ? ' (a guessed name)' : ''}`;

/** The plural of a type that is called `bytes`. Python's is a class, and its byte arrays are another. */
export const bytesNoun = ({ module }: { module: string | null }): string =>
  module === 'builtins' ? '`bytes` objects' : 'byte arrays';
