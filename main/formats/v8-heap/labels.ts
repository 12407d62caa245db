import { IntList } from '../../models/columns.ts';
import { elementLabel, namedLabel, slotLabel } from '../../models/heap.ts';
import { TextsBuilder } from '../../models/texts.ts';
import type { CodeNames } from './code-names.ts';
import { EDGE, isNumbered } from './header.ts';
import type { Sections } from './sections.ts';
import { LOST } from './strings.ts';
import type { RenamedEdges } from './variables.ts';
import { PAIR_LABEL, weakMapPair } from './weak-maps.ts';

/** A label holds a number below this. */
const MAX_INDEX = 2 ** 29;
/** An index this far beyond an object's count of references is no position but a key, such as a customer's number. */
const SPARSE_FROM = 10_000;
const SPARSE_FACTOR = 16;

/** Who named the edges that have some text. */
const BY_ENGINE = 1;
const BY_PROGRAM = 2;

export interface Labels {
  /** Texts keep their strings' numbers, and those that no edge has are empty. */
  texts: TextsBuilder;
  privateLabels: Int32Array;
}

/** Returns who uses each string, and the indexes that became texts after them. */
function numberEdges({ nodes, edges, strings }: Sections): { users: Uint8Array; sparse: Int32Array } {
  const { type, name } = edges;
  const { firstEdge, count } = nodes;
  const lost = strings.count;
  const users = new Uint8Array(lost + 1);
  const sparse = new IntList();
  const { property, context, hidden } = EDGE;
  const userOf = Uint8Array.from({ length: 256 }, (_, kind) =>
    isNumbered(kind) ? 0 : kind === property || kind === context ? BY_PROGRAM : BY_ENGINE,
  );
  for (let edge = 0, node = 0, end = firstEdge[count]; edge < end; edge++) {
    const kind = type[edge];
    const index = name[edge];
    if (userOf[kind] !== 0) {
      const text = index < lost ? index : lost;
      users[text] |= userOf[kind];
      name[edge] = namedLabel(text);
    } else if (kind === hidden) name[edge] = slotLabel(index & (MAX_INDEX - 1));
    else {
      while (firstEdge[node + 1] <= edge) node++;
      const limit = Math.min(
        MAX_INDEX,
        SPARSE_FROM + SPARSE_FACTOR * (firstEdge[node + 1] - firstEdge[node]),
      );
      const isSparse = index < 0 || index >= limit;
      if (isSparse) sparse.push(index);
      name[edge] = isSparse ? namedLabel(lost + sparse.length) : elementLabel(index);
    }
  }
  return { users, sparse: sparse.toColumn() };
}

/** Turns the edges' names into labels. */
export function labelEdges(sections: Sections, codeNames: CodeNames, renamed: RenamedEdges): Labels {
  const { strings } = sections;
  const { users, sparse } = numberEdges(sections);
  const [texts, privateLabels] = [new TextsBuilder(), new IntList()];
  for (let index = 0; index < strings.count; index++) {
    // V8's own text for a pair quotes the key and the value.
    const pair = users[index] & BY_ENGINE ? weakMapPair(strings, index) : null;
    if (pair) texts.add(`${PAIR_LABEL}${pair.key}, table @${pair.table})`);
    else if (users[index] === 0) texts.addEmpty();
    else {
      strings.copyTo(texts, index);
      const isCode = (users[index] & BY_ENGINE && strings.isPlainWords(index)) || codeNames.has(index);
      if (!isCode) privateLabels.push(index);
    }
  }
  texts.add(LOST);
  for (const index of sparse) privateLabels.push(texts.add(`[${index >>> 0}]`));
  const labels = renamed.names.map((name) => namedLabel(texts.add(name)));
  renamed.edge
    .toColumn()
    .forEach((edge, at) => (sections.edges.name[edge] = labels[renamed.name.values[at]]));
  return { texts, privateLabels: privateLabels.toColumn() };
}
