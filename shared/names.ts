import type { Named } from './contract/common.ts';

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
