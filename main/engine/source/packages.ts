// Which Haskell package a unit names, and which one a file belongs to.
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isSmallFile, unlessUnreadable } from './access.ts';

export interface PackageId {
  name: string;
  version: string | null;
}

export interface Package extends PackageId {
  root: string;
  manifest: string;
}

/** Generated files of every package in a project lie here, so the manifest above says nothing of them. */
const BUILD_FOLDER = /[\\/]dist-newstyle$/;

/** `base`, `containers-0.7-inplace`, `foo-0.1-Hash-exe`. Null for `main`, which any package can build. */
export function packageOfUnit(unit: string | null): PackageId | null {
  if (!unit || unit === 'main') return null;
  const parts = unit.split('-');
  // No part of a package's name is all digits.
  const at = parts.findIndex((part) => /^[\d.]+$/.test(part));
  return at > 0 ? { name: parts.slice(0, at).join('-'), version: parts[at] } : { name: unit, version: null };
}

/** Remembers what it has read, so make a new one for each search. */
export class PackageFinder {
  readonly #byRoot = new Map<string, Package | null>();

  /** The package of the nearest `.cabal` file or `package.yaml` above a file. */
  packageOf(path: string): Package | null {
    for (let folder = dirname(path); !BUILD_FOLDER.test(folder); folder = dirname(folder)) {
      if (!this.#byRoot.has(folder)) this.#byRoot.set(folder, readPackage(folder));
      const found = this.#byRoot.get(folder);
      if (found) return found;
      if (dirname(folder) === folder) break;
    }
    return null;
  }
}

function readPackage(root: string): Package | null {
  for (const entry of unlessUnreadable(() => readdirSync(root)) ?? []) {
    if (!/^(.+\.cabal|package\.yaml)$/.test(entry) || !isSmallFile(join(root, entry))) continue;
    const text = unlessUnreadable(() => new TextDecoder().decode(readFileSync(join(root, entry)))) ?? '';
    const name = topLevelField(text, 'name');
    if (name !== null) return { root, name, version: topLevelField(text, 'version'), manifest: text };
  }
  return null;
}

/** Cabal and YAML spell a simple field alike. */
function topLevelField(text: string, field: string): string | null {
  return new RegExp(`^${field}[ \\t]*:\\s*["']?([\\w.-]+)`, 'im').exec(text)?.[1] ?? null;
}
