// Tells names of code from the user's data. A snapshot has one table of strings for both, and a key of a
// dictionary looks like any other property. So a property counts as code only on evidence: what has it
// says nothing, since any object can be given any key.
import { SCOPE } from './classes.ts';
import { EDGE, NODE } from './header.ts';
import { forEachNode } from './records.ts';
import type { Sections } from './sections.ts';

/** The text of the program or of the engine has it. */
const IN_CODE = 1;
const VARIABLE = 2;

const MAX_NAME_LENGTH = 48;

/** Where V8 keeps the names that a function's text mentions. */
const MENTIONS = /^\(constant pool\)$|^system \/ (ObjectBoilerplateDescription|ScopeInfo)$/;
const HOLDERS_OF_NAMES: number[] = [NODE.code, NODE.array, NODE.hidden, NODE.synthetic];
const ENGINE_STRINGS = '(Read-only roots)';
/** Words as programmers join them. Tokens, addresses and the names of environment variables are not. */
const WORDS =
  /^(?:[gs]et )?[#_$]*[A-Z]?[a-z]+(?:\d{0,2}(?:_|[A-Z]{1,5})[a-z]+)*(?:[A-Z]{1,5}|\d{1,2})?[_$]*$/;
const CODE_SYMBOL = /^<symbol (?:Symbol\.|(?=#|k[A-Z]))(.*)>$/;

export class CodeNames {
  private readonly sections: Sections;
  /** By string. */
  private readonly evidence: Uint8Array;
  private readonly isWords: (name: number) => boolean;

  /** The edges must not be signed yet. */
  constructor(sections: Sections) {
    const { nodes, strings } = (this.sections = sections);
    this.evidence = new Uint8Array(strings.count);
    this.isWords = strings.tester(
      (text) => text.length <= MAX_NAME_LENGTH && WORDS.test(CODE_SYMBOL.exec(text)?.[1] ?? text),
    );
    const mentions = strings.tester((text) => MENTIONS.test(text) || text === ENGINE_STRINGS);
    const isScope = strings.tester((text) => SCOPE.test(text));
    const { closure, object } = NODE;
    const holdsNames = Uint8Array.from(nodes.typeNames, (_, type) => Number(HOLDERS_OF_NAMES.includes(type)));
    forEachNode(nodes.count, (node) => {
      const type = nodes.type[node];
      const name = nodes.name[node];
      if (type === closure) this.evidence[name] |= IN_CODE;
      else if (type === object) {
        if (isScope(name)) this.noteVariables(node);
      } else if (holdsNames[type] === 1 && mentions(name)) this.noteMentions(node);
    });
  }

  /** Whether a property or variable of this name may be shown to others. */
  has(name: number): boolean {
    const evidence = name < this.evidence.length ? this.evidence[name] : 0;
    return (evidence & VARIABLE) !== 0 || (evidence !== 0 && this.isWords(name));
  }

  private noteVariables(scope: number): void {
    const { nodes, edges } = this.sections;
    for (let edge = nodes.firstEdge[scope]; edge < nodes.firstEdge[scope + 1]; edge++)
      if (edges.type[edge] === EDGE.context) this.evidence[edges.name[edge]] |= VARIABLE;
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
