// A type of a Go program, as its DWARF describes it.

export type TypeKind =
  | 'bool' | 'int' | 'uint' | 'float' | 'complex' | 'string' | 'pointer' | 'unsafe' | 'slice' | 'array' | 'struct'
  | 'map' | 'chan' | 'func' | 'any' | 'interface'; // prettier-ignore

export interface GoField {
  name: string;
  offset: number;
  type: GoType;
}

export interface GoType {
  /** With import paths: `[]*net/http.Request`. */
  name: string;
  kind: TypeKind;
  size: number;
  /** What a pointer points at, or a slice or array has. Of a map or channel: the pointer that it really is. */
  element(): GoType | null;
  fields(): GoField[];
}

export const fieldOf = (type: GoType | null | undefined, name: string): GoField | undefined =>
  type?.fields().find((field) => field.name === name);

/** As the source spells it: `[]*http.Request`. */
export const shortName = (name: string): string =>
  name.replace(/[\w.~%-]+\//g, '').replaceAll('interface {}', 'any');

/** The import path in the name of a type, global or function. Null for a type that has none, such as `[]int`. */
export const packageOf = (name: string): string | null =>
  /^((?:[\w.~%-]+\/)*[\w~%-]+)\./.exec(name)?.[1].replaceAll('%2e', '.') ?? null;
