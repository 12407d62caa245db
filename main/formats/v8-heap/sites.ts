// Groups a snapshot's nodes into sites: those of one type, name and source position.
import { type Column, IntList, newSharedColumn, release } from '../../models/columns.ts';
import { ROOT, type Site, type SiteTexts } from '../../models/heap.ts';
import { Interner, PairIndex } from '../../models/interning.ts';
import { ROOT_SITE, siteFor, withoutAttributes } from './classes.ts';
import { withoutData } from './code-names.ts';
import { DETACHED } from './detached.ts';
import { NODE } from './header.ts';
import type { ScriptLocations } from './scripts.ts';
import type { Sections } from './sections.ts';
import { NO_SHAPE, type Shapes } from './shapes.ts';

/** The types whose names say what a node is, rather than what it holds. */
const NAMED_TYPES = [NODE.object, NODE.native, NODE.closure, NODE.hidden, NODE.array, NODE.synthetic];
/** Objects that have the position of a function, and not its name. */
const NOT_CLASSES = /^((Async)?Generator|system \/ .*)$/;
/** Past this many sites, further functions are no longer told apart. Generated code can have millions. */
const MAX_SITES = 200_000;

/** A node's name is a string's index, or one of these, or a shape counted down from FIRST_SHAPE. */
const NO_NAME = -1;
const FIRST_SHAPE = -2;

// What else tells sites apart is packed into one number: the position, two flags and the type.
const TYPE_MASK = 0x7f;
const IS_EMPTY = 0x80;
const IS_DETACHED = 0x100;
const POSITION_UNIT = 0x200;
const MAX_POSITIONS = 2 ** 31 / POSITION_UNIT;

export interface Sites {
  sites: Site[];
  site: Int32Array;
  /** The sites of detached DOM nodes. */
  detached: number[];
}

/** Gives each private name a neutral one of its own: `Window #1`, `{id, …} #2`. */
function standIns(): (name: string, neutral: string) => string {
  const numbers = new Interner<string, null>();
  return (name, neutral) => `${neutral} #${numbers.intern(name, () => null) + 1}`;
}

function textsOf({ name, fullName, typeFullName, typeName, mergeKey, retainer, owner }: Site): SiteTexts {
  return { name, fullName, typeFullName, typeName, mergeKey, retainer, owner };
}

export function assignSites(
  { nodes, strings }: Sections,
  size: Column,
  positions: ScriptLocations,
  shapes: Shapes,
): Sites {
  const sites = new Interner<string, Site>();
  sites.intern('', () => ROOT_SITE);
  const detached = new Set<number>();
  const standIn = standIns();

  function create(name: number, traits: number): number {
    const type = traits & TYPE_MASK;
    let text = name >= 0 ? strings.text(name) : name === NO_NAME ? '' : shapes.names[FIRST_SHAPE - name];
    // Node.js marks some of its own bindings as detached, which is no leak.
    const isLeak = (traits & IS_DETACHED) !== 0 && !text.startsWith('Node / ');
    if (traits & IS_DETACHED) text = `Detached ${text}`;
    if (type === NODE.object || type === NODE.native) text = withoutAttributes(text);
    // DevTools gives what takes no room no row.
    const counted = (traits & IS_EMPTY) === 0;
    const site = sites.intern(`${traits} ${text}`, () => {
      const position = positions.at(Math.floor(traits / POSITION_UNIT));
      if (name >= 0 && (type === NODE.closure || !NOT_CLASSES.test(text)))
        text = position?.originalName ?? text;
      const named = (as: string): Site => siteFor(type, nodes.typeNames[type], as, position);
      const code =
        name <= FIRST_SHAPE
          ? shapes.codeNames[FIRST_SHAPE - name]
          : type === NODE.closure
            ? text
            : withoutData(text);
      const redacted = code === text ? null : textsOf(named(standIn(text, code)));
      return { ...named(text), counted, listed: !counted, redacted };
    });
    if (isLeak && counted) detached.add(site);
    return site;
  }

  const isNamed = Uint8Array.from(nodes.typeNames, (_, type) => Number(NAMED_TYPES.includes(type)));
  const [keys, siteOfKey] = [new PairIndex(), new IntList()];
  const { native, closure, object } = NODE;
  const site = newSharedColumn(nodes.count);
  for (let node = ROOT + 1; node < nodes.count; node++) {
    const type = nodes.type[node];
    let name = isNamed[type] === 1 ? nodes.name[node] : NO_NAME;
    let traits = size[node] === 0 ? type | IS_EMPTY : type;
    if (type === native && nodes.detachedness[node] === DETACHED) traits |= IS_DETACHED;
    else if (type === closure && sites.values.length >= MAX_SITES) name = NO_NAME;
    else if (type === object || type === closure) {
      const shape = shapes.of(node);
      if (shape !== NO_SHAPE) name = FIRST_SHAPE - shape;
      if (positions.ofNode[node] < MAX_POSITIONS) traits += positions.ofNode[node] * POSITION_UNIT;
    }
    const key = keys.intern(name, traits);
    if (key === siteOfKey.length) siteOfKey.push(create(name, traits));
    site[node] = siteOfKey.values[key];
  }
  release(positions.ofNode);
  return { sites: sites.values, site, detached: [...detached] };
}
