// Which function of a source file a place belongs to. The names in a map cannot tell: at an arrow function it
// has that of a parameter, and at a class none.
import { parse, type ParserPlugin } from '@babel/parser';
import type { Class, Function as FunctionNode, Node } from '@babel/types';
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import { nameOf, namerOf, type Path } from './function-names.ts';
import { skim, type Skimmed } from './skim.ts';

export interface Definition {
  name: string;
  start: number;
  end: number;
}

export type Place =
  /** In what comes before the body of a function or class. */
  | { kind: 'head'; definition: Definition }
  /** In the body of an async function or generator, which a compiler may turn into functions of its own. */
  | { kind: 'resumable'; definition: Definition }
  /** At a field of a class. V8 makes a function of those. */
  | { kind: 'field' }
  /** No function starts here. */
  | { kind: 'code' }
  /** A compiler may have made a function of it, or it was not understood. */
  | { kind: 'unknown' };

const DEFINITION =
  /^((Arrow)?Function(Expression|Declaration)|(Object|Class|ClassPrivate)Method|Class(Expression|Declaration))$/;
const COMPILED = /^(Import|Export|TSEnum|TSModule|JSX|Decorator|StaticBlock|Class\w*Property|ForOf)/;
const FIELD = /^Class\w*Property$/;
const COMPONENT = /\.(vue|svelte|astro|html?)$/i;
const COMPONENT_SCRIPT = /(<script\b(?:"[^"]*"|[^">])*>)([^]*?)<\/script/gi;

const isDefinition = (node: Node): node is FunctionNode | Class => DEFINITION.test(node.type);
const isNode = (value: unknown): value is Node =>
  typeof value === 'object' && value !== null && 'type' in value;

function pluginsFor(file: string): ParserPlugin[] {
  if (/\.[cm]?ts$/i.test(file) || COMPONENT.test(file)) return ['typescript'];
  return [/\.tsx$/i.test(file) ? 'typescript' : 'flow', 'jsx'];
}

/** Null if it does not parse. */
function programOf(text: string, file: string): Node | null {
  try {
    return parse(text, {
      sourceType: 'module',
      plugins: [...pluginsFor(file), 'decorators-legacy', 'decoratorAutoAccessors'],
      errorRecovery: true,
      allowReturnOutsideFunction: true,
      allowUndeclaredExports: true,
      attachComment: false,
    }).program;
  } catch {
    return null;
  }
}

/** Outer nodes come first, so that the innermost decides. */
function placesIn(program: Node, { wholeOffset }: Skimmed, offsets: number[]): Place[] {
  const places = offsets.map((): Place => ({ kind: 'code' }));
  const indexOf = (offset: number): number => firstIndex(offsets.length, (at) => offsets[at] >= offset);
  const startOf = (node: Node): number => wholeOffset(node.start ?? 0);
  const endOf = (node: Node): number => wholeOffset((node.end ?? 1) - 1) + 1;
  const mark = (from: number, to: number, place: Place): unknown =>
    places.fill(place, indexOf(from), indexOf(to));

  function markDefinition(path: Path, node: FunctionNode | Class): void {
    const [start, end] = [startOf('key' in node ? node.key : node), endOf(node)];
    const definition = { name: nameOf(path), start, end };
    const isResumable = 'async' in node && (node.async || node.generator);
    mark(start, end, isResumable ? { kind: 'resumable', definition } : { kind: 'code' });
    const headEnd = startOf(node.body) + Number(/^(BlockStatement|ClassBody)$/.test(node.body.type));
    const namer = namerOf(path)?.node;
    // What starts at a field's name is the function that sets the fields.
    mark(startOf(namer && !namer.type.startsWith('Class') ? namer : node), headEnd, {
      kind: 'head',
      definition,
    });
  }

  for (const paths: Path[] = [{ node: program, parent: null }]; ;) {
    const path = paths.pop();
    if (!path) return places;
    const { node } = path;
    if (isDefinition(node)) markDefinition(path, node);
    const [first, end] = [indexOf(startOf(node)), indexOf(endOf(node))];
    if (first === end) continue;
    if (FIELD.test(node.type)) mark(startOf(node), startOf(node) + 1, { kind: 'field' });
    if (COMPILED.test(node.type))
      for (let at = first; at < end; at++) if (places[at].kind === 'code') places[at] = { kind: 'unknown' };
    for (const value of Object.values(node)) {
      if (isNode(value)) paths.push({ node: value, parent: path });
      else if (Array.isArray(value))
        for (const child of value) if (isNode(child)) paths.push({ node: child, parent: path });
    }
  }
}

function placesInScript(text: string, file: string, offsets: number[]): Place[] | null {
  for (const part of [skim(text, offsets), { text, wholeOffset: (offset: number) => offset }]) {
    const program = programOf(part.text, file);
    if (program) return placesIn(program, part, offsets);
  }
  return null;
}

/** What is at each of `offsets`, which are in order. */
export function placesAt(text: string, file: string, offsets: number[]): Place[] {
  const places = offsets.map((): Place => ({ kind: 'unknown' }));
  if (!COMPONENT.test(file)) return placesInScript(text, file, offsets) ?? places;
  for (const { 1: tag, 2: script, index } of text.matchAll(COMPONENT_SCRIPT)) {
    const start = index + tag.length;
    // A component's compiler makes functions of plain statements too.
    placesInScript(' '.repeat(start) + script, file, offsets)?.forEach((place, at) => {
      if (place.kind === 'head') places[at] = place;
    });
  }
  return places;
}
