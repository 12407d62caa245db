// The names of function entries, which are often kept in another entry, unit or file.
import { RangeIndex } from '../range-index.ts';
import { TAG } from './abbreviations.ts';
import { languageOf } from './languages.ts';
import type { EntryReference, Unit } from './unit.ts';

/** Real chains have two or three links; a damaged one may be a loop. */
const MAX_LINKS = 16;
const MAX_QUALIFIERS = 32;
const QUALIFYING_TAGS = new Set<number>([
  TAG.namespace, TAG.class, TAG.structure, TAG.union, TAG.enumeration, TAG.subprogram,
]); // prettier-ignore

export interface EntryName {
  name: string | null;
  linkageName: string | null;
  /** The end of the chain, which lies inside the namespaces and types that the function belongs to. */
  declaration: EntryReference;
}

export function readEntryName(entry: EntryReference): EntryName {
  const found: EntryName = { name: null, linkageName: null, declaration: entry };
  for (let reference: EntryReference | null = entry, links = 0; reference && links < MAX_LINKS; links++) {
    const unit: Unit = reference.unit;
    const attributes = unit.entryAt(reference.offset);
    found.name ??= unit.string(attributes.name);
    found.linkageName ??= unit.string(attributes.linkageName);
    found.declaration = reference;
    if (found.name && found.linkageName) break;
    reference = unit.referenced(attributes.abstractOrigin ?? attributes.specification);
  }
  return found;
}

interface Container {
  offset: number;
  tag: number;
}

/** Maps the offsets of entries to the entries around them. */
function indexContainers(unit: Unit): RangeIndex<Container> {
  const containers = new RangeIndex<Container>();
  const open: (Container & { depth: number })[] = [];
  unit.walk(unit.rootOffset, {
    wants: ({ tag, hasChildren }) => hasChildren && QUALIFYING_TAGS.has(tag),
    enter: (offset, depth, { tag }) => open.push({ offset, tag, depth }),
    leave(end, depth) {
      const container = open.at(-1)?.depth === depth ? open.pop() : undefined;
      if (container) containers.add(container.offset + 1, end, container);
    },
  });
  return containers;
}

/** For a container without a name. gcc gives a lambda's call operator no line, unlike one that the program declares. */
function standIn({ tag }: Container, innerName: string, { unit, offset }: EntryReference): string {
  if (tag === TAG.namespace) return '(anonymous namespace)';
  return innerName.startsWith('operator()') && !unit.entryAt(offset).declLine ? '{lambda}' : '{unnamed}';
}

/** Spells out `namespace::Type::name` for the functions that have no linkage name, such as gcc's local ones. */
export class Qualifier {
  private readonly containers = new Map<Unit, RangeIndex<Container>>();

  qualify(name: string, declaration: EntryReference): string {
    const parts = [name];
    for (let reference = declaration; parts.length < MAX_QUALIFIERS;) {
      const container = this.containerOf(reference);
      if (!container) break;
      const outer = readEntryName({ unit: reference.unit, offset: container.offset });
      parts.unshift(outer.name ?? standIn(container, parts[0], reference));
      reference = outer.declaration;
    }
    return parts.join('::');
  }

  private containerOf({ unit, offset }: EntryReference): Container | undefined {
    if (languageOf(unit) === 'c') return undefined;
    if (!this.containers.has(unit)) {
      // Left in place if the unit is damaged, so that it is walked only once.
      this.containers.set(unit, new RangeIndex());
      this.containers.set(unit, indexContainers(unit));
    }
    return this.containers.get(unit)?.at(offset);
  }
}
