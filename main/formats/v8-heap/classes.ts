// The site of each kind of node: its name, and how trees, retainer sets and findings treat it.
import { code } from '../../../shared/text/names.ts';
import { plainSite, type Site } from '../../models/heap.ts';
import { NODE } from './header.ts';
import type { KeyedLocation } from './scripts.ts';

const COLLECTIONS = new Set(['Array', 'Map', 'Set', 'WeakMap', 'WeakSet']);
const BYTES =
  /^(system \/ JSArrayBufferData|Buffer|DataView|(Shared)?ArrayBuffer|(Big)?(Int|Uint|Float)\d+(Clamped)?Array)$/;
export const SCOPE = /^system \/ Context( \/ |$)/;

const GLOBAL = /^(?:global|Window|\w*GlobalScope)\b|\[JSGlobalObject\]/;

const isLibrary = (position: KeyedLocation | null): boolean =>
  position !== null && (position.isBuiltIn || /[\\/]node_modules[\\/]/.test(position.location?.file ?? ''));

export const ROOT_SITE: Site = {
  ...plainSite('All roots'),
  category: 'root',
  counted: false,
  retainer: 'All roots',
};

/** `<div id="menu">` is a `<div>`. */
export const withoutAttributes = (name: string): string => name.replace(/^((?:Detached )?<[^ ]*) .*/s, '$1>');

function ofObject(name: string, position: KeyedLocation | null): Site {
  const site = plainSite(name);
  if (SCOPE.test(name)) {
    const scope = 'closure scope';
    return {
      ...site,
      name: scope,
      mergeKey: scope,
      category: 'mutable',
      retainer: scope,
      owner: 'a closure',
    };
  }
  if (COLLECTIONS.has(name)) return { ...site, category: 'collection', retainer: name };
  return {
    ...site,
    category: BYTES.test(name) ? 'bytes' : 'data',
    module: position?.module ?? null,
    location: position?.location ?? null,
    typeVariant: position?.key ?? '',
    mergeKey: `${name} ${position?.key ?? ''}`,
    owner: GLOBAL.test(name)
      ? 'the global object'
      : name === 'Object' || name.startsWith('{')
        ? 'an object'
        : code(name),
    isLibrary: isLibrary(position),
  };
}

function ofFunction(name: string, position: KeyedLocation | null): Site {
  const shown = name === '' ? 'function (anonymous)' : `function ${name}`;
  return {
    ...plainSite('Function'),
    name: shown,
    fullName: shown,
    category: 'function',
    module: position?.module ?? null,
    location: position?.location ?? null,
    mergeKey: `${shown} ${position?.key ?? ''}`,
    isLibrary: isLibrary(position),
  };
}

/** Its row in a census is its type's, but it goes by its own name elsewhere. */
const named = (typeFullName: string, name: string): Site => ({
  ...plainSite(name || typeFullName),
  typeFullName,
  typeName: typeFullName,
});

/** `name` is empty for the types whose nodes each have their own, such as strings. */
export function siteFor(type: number, typeName: string, name: string, position: KeyedLocation | null): Site {
  const ofType = `(${typeName})`;
  switch (type) {
    case NODE.object:
      return ofObject(name, position);
    case NODE.native:
      return { ...plainSite(name), category: BYTES.test(name) ? 'bytes' : 'data' };
    case NODE.closure:
      return ofFunction(name, position);
    case NODE.regexp:
      return plainSite('RegExp');
    case NODE.hidden:
      return { ...named('(system)', name), category: 'runtime', plumbing: !name.includes('NativeContext') };
    case NODE.array:
      return { ...named(ofType, name), category: 'runtime', plumbing: true };
    case NODE.synthetic:
      return { ...named(ofType, name), category: 'root', retainer: name || ofType };
    case NODE.code:
      return { ...plainSite('(compiled code)'), category: 'runtime', retainer: '(compiled code)' };
    case NODE['object shape']:
      return { ...plainSite(ofType), category: 'runtime', retainer: ofType };
    case NODE.string:
    case NODE['concatenated string']:
    case NODE['sliced string']:
      return { ...plainSite(ofType), category: 'bytes' };
    default:
      return plainSite(ofType);
  }
}
