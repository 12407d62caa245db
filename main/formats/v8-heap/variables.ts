// The captured variables of minified code. Under its minified name, a variable would be taken for another in the source.
import { Interner } from '../../models/interning.ts';
import { IntList } from '../../models/columns.ts';
import { memoize } from '../../models/memoize.ts';
import { EDGE, NODE } from './header.ts';
import { edgeFollower, type ScriptLocations } from './scripts.ts';
import type { Sections } from './sections.ts';

const MAX_MINIFIED_LENGTH = 3;
/** Only a module's scope has more, and thousands of functions look into that. */
const FEW_EDGES = 32;

export interface RenamedEdges {
  edge: IntList;
  /** For each of those edges, an index into `names`. */
  name: IntList;
  names: string[];
}

/** The edges must be neither signed nor labelled yet. */
export function renamedVariables(sections: Sections, { ofNode, originals }: ScriptLocations): RenamedEdges {
  const { nodes, edges, strings } = sections;
  const names = new Interner<string, string>();
  const renamed = { edge: new IntList(), name: new IntList(), names: names.values };
  if (!originals?.functions.some((original) => original?.isMinified)) return renamed;
  const [toScope, toOuter] = ['context', 'previous'].map((name) => edgeFollower(sections, name));
  const textOf = memoize(Infinity, (name: number) => strings.text(name));
  const outerNamesAt = memoize(Infinity, (position: number) => originals.functions[position]?.outerNames());

  function variablesIn(scope: number): Map<string, number> {
    const variables = new Map<string, number>();
    for (let edge = nodes.firstEdge[scope]; edge < nodes.firstEdge[scope + 1]; edge++)
      if (edges.type[edge] === EDGE.context && strings.lengthOf(edges.name[edge]) <= MAX_MINIFIED_LENGTH)
        variables.set(textOf(edges.name[edge]), edge);
    return variables;
  }
  const variablesInLarge = memoize(Infinity, variablesIn);

  /** By edge: 1 + the index of its name. Negative where functions disagree. */
  const found = new Int32Array(edges.count);
  const isMinified = new Uint8Array(nodes.count);
  for (let node = 0; node < nodes.count; node++) {
    if (ofNode[node] === 0 || !originals.functions[ofNode[node] - 1]?.isMinified) continue;
    const own = toScope(node);
    for (let scope = own; scope >= 0 && !isMinified[scope]; scope = toOuter(scope)) isMinified[scope] = 1;
    // Only a function's nearest scope is sure. A snapshot lacks numbers, and one may hide a variable further out.
    if (own < 0 || nodes.type[node] !== NODE.closure) continue;
    const isLarge = nodes.firstEdge[own + 1] - nodes.firstEdge[own] > FEW_EDGES;
    const variables = (isLarge ? variablesInLarge : variablesIn)(own);
    for (const [variable, name] of (variables.size > 0 && outerNamesAt(ofNode[node] - 1)) || []) {
      const edge = variables.get(variable);
      if (edge === undefined) continue;
      const number = 1 + names.intern(name, () => name);
      found[edge] = found[edge] === 0 || found[edge] === number ? number : -1;
    }
  }
  isMinified.forEach((isIt, scope) => {
    if (!isIt) return;
    for (const [variable, edge] of variablesIn(scope)) {
      renamed.edge.push(edge);
      renamed.name.push(
        found[edge] > 0 ? found[edge] - 1 : names.intern(` ${variable}`, () => `${variable} (minified)`),
      );
    }
  });
  return renamed;
}
