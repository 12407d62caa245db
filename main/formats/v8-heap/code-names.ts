// Tells names of code from the user's data. A snapshot has one table of strings for both, and a key of a
// dictionary looks like any other property. So a property counts as code only on evidence.
import { ROOT } from '../../models/heap.ts';
import { SCOPE } from './classes.ts';
import { EDGE, NODE } from './header.ts';
import { forEachNode } from './records.ts';
import type { Sections } from './sections.ts';

/** The program's text has it, or it is a field of a class. */
const IN_CODE = 1;
const VARIABLE = 2;

/** An instance with more references than this is being used as a dictionary. */
const MAX_FIELDS = 128;
/** Of one class. A field that none of these has is more likely a key. */
const MAX_EXAMINED = 250;
const MAX_NAME_LENGTH = 48;

/** Where V8 keeps the names that a function's text mentions. */
const MENTIONS = /^\(constant pool\)$|^system \/ (ObjectBoilerplateDescription|ScopeInfo)$/;
/** Words as programmers join them. Tokens, addresses and the names of environment variables are not. */
const WORDS =
  /^(?:[gs]et )?[#_$]*[A-Z]?[a-z]+(?:\d{0,2}(?:_|[A-Z]{1,5})[a-z]+)*(?:[A-Z]{1,5}|\d{1,2})?[_$]*$/;
const CODE_SYMBOL = /^<symbol (?:Symbol\.|(?=#|k[A-Z]))(.*)>$/;

export class CodeNames {
  private readonly sections: Sections;
  /** By string. */
  private readonly evidence: Uint8Array;
  private readonly isWords: (name: number) => boolean;
  private readonly isProperties: (name: number) => boolean;

  /** The edges must not be signed yet. */
  constructor(sections: Sections) {
    const { nodes, edges, strings } = (this.sections = sections);
    this.evidence = new Uint8Array(strings.count);
    this.isWords = strings.tester(
      (text) => text.length <= MAX_NAME_LENGTH && WORDS.test(CODE_SYMBOL.exec(text)?.[1] ?? text),
    );
    this.isProperties = strings.tester((text) => text === 'properties');
    const isPlain = strings.tester((text) => text === 'Object');
    const mentions = strings.tester((text) => MENTIONS.test(text));
    const isScope = strings.tester((text) => SCOPE.test(text));
    const examined = new Uint8Array(strings.count);
    forEachNode(nodes.count, (node) => {
      const type = nodes.type[node];
      const name = nodes.name[node];
      if (type === NODE.object || type === NODE.closure) {
        if (examined[name] === MAX_EXAMINED) return;
        if (type === NODE.closure) this.evidence[name] |= IN_CODE;
        else if (isPlain(name)) return;
        if (type === NODE.closure || !isScope(name)) examined[name]++;
        this.noteMembers(node, false);
      } else if ((type === NODE.code || type === NODE.array || type === NODE.hidden) && mentions(name))
        this.noteMentions(node);
    });
    // A global object is a dictionary, but of variables.
    for (const node of edges.target.subarray(0, nodes.firstEdge[ROOT + 1]))
      if (nodes.type[node] === NODE.object) this.noteMembers(node, true);
  }

  /** Whether a property or variable of this name may be shown to others. */
  has(name: number): boolean {
    const evidence = name < this.evidence.length ? this.evidence[name] : 0;
    return (evidence & VARIABLE) !== 0 || (evidence !== 0 && this.isWords(name));
  }

  private noteMembers(node: number, isGlobal: boolean): void {
    const { nodes, edges } = this.sections;
    const first = nodes.firstEdge[node];
    const end = nodes.firstEdge[node + 1];
    let hasNewProperty = false;
    for (let edge = first; edge < end; edge++) {
      if (edges.type[edge] === EDGE.context) this.evidence[edges.name[edge]] |= VARIABLE;
      else if (edges.type[edge] === EDGE.property && this.evidence[edges.name[edge]] === 0)
        hasNewProperty = true;
    }
    if (!hasNewProperty || (!isGlobal && this.isDictionary(first, end))) return;
    for (let edge = first; edge < end; edge++)
      if (edges.type[edge] === EDGE.property) this.evidence[edges.name[edge]] |= IN_CODE;
  }

  /** V8 then keeps its properties in a hash table, which is an array to a snapshot. */
  private isDictionary(first: number, end: number): boolean {
    const { nodes, edges } = this.sections;
    if (end - first > MAX_FIELDS) return true;
    for (let edge = first; edge < end; edge++) {
      if (edges.type[edge] === EDGE.internal && this.isProperties(edges.name[edge]))
        return nodes.type[edges.target[edge]] === NODE.array;
    }
    return false;
  }

  private noteMentions(node: number): void {
    const { nodes, edges } = this.sections;
    for (const target of edges.target.subarray(nodes.firstEdge[node], nodes.firstEdge[node + 1]))
      if (nodes.type[target] === NODE.string) this.evidence[nodes.name[target]] |= IN_CODE;
  }
}

/** A class, one of C++ too, a tag, or a remark of the engine's in parentheses. */
const PLAIN_NAME = /^[\p{L}\d_$#<>()[\],*&+. -]*$/u;

/** A node's name without what an embedder appends to it, as in `Window / https://example.org/inbox`. */
export function withoutData(name: string): string {
  const parts = name.split(' / ');
  const kept = parts.slice(0, /^(Detached )?(system|Node)$/.test(parts[0]) ? 2 : 1);
  return kept.every((part) => PLAIN_NAME.test(part.replaceAll('::', '.'))) ? kept.join(' / ') : 'Object';
}
