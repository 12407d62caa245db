// What a typed block is called, and what its pointers are.
import { wholeLine } from '../../../../shared/source/location.ts';
import { code } from '../../../../shared/text/names.ts';
import type { Container, StorageRole } from '../../../debuginfo/containers/container.ts';
import { languageOf } from '../../../debuginfo/dwarf/languages.ts';
import { spell } from '../../../debuginfo/dwarf/type-names.ts';
import type { Declaration } from '../../../debuginfo/dwarf/type.ts';
import { plainSite, type Site } from '../../../models/heap.ts';
import { type BlockTypes, shortTypeName, UNTYPED } from '../block-types.ts';
import { fieldName, subjectOf } from './field-names.ts';
import { isScalar, type Layout } from './layouts.ts';
import { type WordRole, wordRole } from './word-roles.ts';

export const NO_SHAPE = 0;
/** A label in angle brackets is never taken for a field of the program's. */
const [LINK, ENTRY] = ['<node>', '<entry>'];

export interface Shape {
  /** One of `BlockTypes`, or `UNTYPED` if only its first part is known. */
  type: number;
  /** Of a block that is one value. */
  layout: Layout | null;
  /** Of a row of values: the size of each. Otherwise 0. */
  stride: number;
  /** Where the first value is. */
  start: number;
  /** Of the pointer at an offset in the block. Empty if it has none. */
  nameAt(offset: number): string;
  /** Of a word, in a row of its first value. Without it, any may be a pointer. */
  roleAt?: (offset: number) => WordRole;
}

export const locationOf = (declaration: Declaration | null): Site['location'] =>
  declaration && wholeLine(declaration.file, declaration.line);

const namedSite = (fullName: string, name = shortTypeName(fullName)): Site => ({
  ...plainSite(fullName),
  name,
  typeName: name,
});

/** A type of the program's owns its fields and has a line, also where a library wraps it. */
function ownership({ type, name, image }: Layout): Partial<Site> {
  const subject = subjectOf(type);
  if (!subject) return { isLibrary: type.kind === 'struct' };
  // In C, a variable often has the name of its structure.
  const keyword = subject.ownName && languageOf(subject.entry.unit) === 'c' ? `${subject.kind} ` : '';
  const owner = code(keyword + shortTypeName(subject === type ? name : spell(subject)));
  return { owner, module: image.name, location: locationOf(subject.declaration()) };
}

export const containerSite = ({ name }: Layout): Site => ({
  ...namedSite(name),
  category: 'collection',
  isLibrary: true,
});

export class Shapes {
  /** By number. */
  readonly all: Shape[] = [{ type: UNTYPED, layout: null, stride: 0, start: 0, nameAt: () => '' }];
  private readonly types: BlockTypes;
  /** By variety, and then by layout. */
  private readonly known = new Map<string, (number | undefined)[]>();

  constructor(types: BlockTypes) {
    this.types = types;
  }

  /** One value, with `start` bytes of the counts of a `wrapper` such as `Arc` before it. */
  value(layout: Layout, start = 0, wrapper = ''): number {
    return this.once(wrapper, layout, () => {
      const suffix = start > 0 ? ` (${wrapper})` : '';
      const isCollection =
        layout.container !== null && !['pointer', 'optional'].includes(layout.container.kind);
      const type = this.types.add({
        ...namedSite(layout.name + suffix, shortTypeName(layout.name) + suffix),
        ...(isCollection && { category: 'collection' }),
        ...ownership(layout),
      });
      return single(type, layout, start);
    });
  }

  /** The start of something larger. */
  part(layout: Layout): number {
    return this.once('part', layout, () => single(UNTYPED, layout, 0));
  }

  /** `type` is from RTTI. */
  described(type: number, layout: Layout, start: number, isArray: boolean): number {
    return this.all.push(isArray ? row(type, layout, start) : single(type, layout, start)) - 1;
  }

  array(element: Layout, start: number): number {
    return this.once(start > 0 ? 'counted array' : 'array', element, () => {
      const type = this.types.add({
        ...namedSite(`${element.name}[]`, `${shortTypeName(element.name)}[]`),
        ...ownership(element),
        category: isScalar(element) ? 'bytes' : 'collection',
        owner: null,
      });
      return row(type, element, start);
    });
  }

  /** `isPlumbing` folds an index into its container. */
  storage(
    of: Layout,
    container: Container,
    role: StorageRole,
    value: Layout | null,
    isPlumbing: boolean,
  ): number {
    const { kind, noun, place } = container;
    if (role === 'box' && value) return this.value(value, place?.value, noun === 'Box' ? '' : noun);
    return this.once(isPlumbing ? 'plumbing' : role, of, () => {
      const site: Site = {
        ...namedSite(`${of.name} ${role}`, `${shortTypeName(of.name)} ${role}`),
        category: 'collection',
        isLibrary: true,
        // An index is no entry, so it is not counted with the nodes.
        mergeKey: `${of.name} ${role === 'index' ? role : 'storage'}`,
      };
      if (role === 'index')
        return row(
          this.types.add({ ...site, plumbing: isPlumbing }, `${site.fullName} ${isPlumbing}`),
          null,
          0,
        );
      if (role === 'node')
        return node(this.types.add(value ? nodeSite(site, container, value) : site), container);
      const isBytes = kind === 'string' || (kind === 'sequence' && value !== null && isScalar(value));
      const type = this.types.add(isBytes ? { ...site, category: 'bytes' } : site);
      // Only in a vector is a value's place in the buffer its index.
      const isInOrder = value !== null && /^(?:vector|Vec|Box)$/.test(noun);
      return isInOrder ? row(type, value, 0) : { ...this.all[NO_SHAPE], type, nameAt: () => ENTRY };
    });
  }

  private once(variety: string, { id }: Layout, make: () => Shape): number {
    let byLayout = this.known.get(variety);
    if (!byLayout) this.known.set(variety, (byLayout = []));
    return (byLayout[id] ??= this.all.push(make()) - 1);
  }
}

function single(type: number, layout: Layout, start: number): Shape {
  const nameAt = (offset: number): string => (offset < start ? '' : fieldName(layout.type, offset - start));
  const roleAt = (offset: number): WordRole =>
    offset < start ? 'pointer' : wordRole(layout.type, offset - start);
  return { type, layout, stride: 0, start, nameAt, roleAt };
}

/** Without an `element`, it is a row of pointers. */
const row = (type: number, element: Layout | null, start: number): Shape => ({
  type,
  layout: null,
  stride: element?.size ?? 8,
  start,
  nameAt: () => '',
  roleAt: (offset) => (!element || offset < start ? 'pointer' : wordRole(element.type, offset - start)),
});

/** A node that holds one value of the program's is named after it. */
function nodeSite(site: Site, { noun, place }: Container, value: Layout): Site {
  if (!place || subjectOf(value.type) !== value.type) return site;
  const name = `${shortTypeName(value.name)} (${noun} node)`;
  const fullName = `${value.name} (${site.fullName})`;
  return {
    ...site,
    name,
    typeName: name,
    fullName,
    typeFullName: fullName,
    isLibrary: false,
    ...ownership(value),
  };
}

function node(type: number, { key, value, place }: Container): Shape {
  const nameAt = (offset: number): string => {
    if (!place || !value) return ENTRY;
    if (offset < place.key || offset >= place.value + (value.size() ?? 0)) return LINK;
    if (key && offset < place.value) return '<key>';
    return fieldName(value, offset - place.value) || '<value>';
  };
  const roleAt = (offset: number): WordRole => {
    if (!place || offset < place.key) return 'pointer';
    return key && offset < place.value
      ? wordRole(key, offset - place.key)
      : wordRole(value, offset - place.value);
  };
  return { type, layout: null, stride: 0, start: 0, nameAt, roleAt };
}
