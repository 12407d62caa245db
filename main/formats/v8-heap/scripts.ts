// Where functions, and the classes of objects, are written.
import { unescape } from 'node:querystring';
import type { SourceLocation } from '../../../shared/source.ts';
import { newColumn } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import { EDGE, NODE } from './header.ts';
import type { Sections } from './sections.ts';
import { LOST } from './strings.ts';

export interface Place {
  /** The same in every snapshot of one process. */
  key: string;
  module: string | null;
  location: SourceLocation | null;
  /** It is in one of the runtime's own scripts, whose source nobody has on disk. */
  isBuiltIn: boolean;
}

const BUILT_IN = /^(node:|extensions::|ext:)/;

const SOURCE_FILE = /\.([cm]?[jt]sx?|html?|vue|svelte|wasm|(js)?bundle)$/i;

/**
 * A path for a `file:` URL. Any other URL loses what may be the user's data: its query and password, its
 * path if that is a page's and not a script's, and all of a `data:` or `blob:` URL.
 */
function fileOf(script: string): string {
  const scheme = /^[a-z][\w+.-]+:/i.exec(script)?.[0];
  if (scheme === undefined) return script.replace(/\?.*/s, '');
  if (!script.startsWith('//', scheme.length)) return `(${scheme} URL)`;
  const url = unescape(script.replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//'));
  if (/^https?:$/i.test(scheme) && !SOURCE_FILE.test(url)) return url.replace(/(\/\/[^/]*).*/s, '$1/(page)');
  return url.replace(/^file:\/\/(\/(?=[a-z]:))?/i, '');
}

/** Its package, or else the end of its path. */
function moduleOf(file: string): string {
  const segments = file.split(/[\\/]/);
  const packages = segments.lastIndexOf('node_modules');
  // The name of a home folder is no module's, and exports could not tell it from one.
  if (packages < 0) return segments.slice(/^(home|Users)$/.test(segments.at(-3) ?? '') ? -1 : -2).join('/');
  return segments.slice(packages + 1, packages + (segments[packages + 1]?.startsWith('@') ? 3 : 2)).join('/');
}

/** `line` and `column` count from 1, and are 0 if unknown. */
export function placeIn(script: string, line: number, column: number): Omit<Place, 'key'> {
  const isBuiltIn = BUILT_IN.test(script);
  if (script === '' || script === LOST) return { module: null, location: null, isBuiltIn };
  if (isBuiltIn) return { module: script, location: null, isBuiltIn };
  const file = fileOf(script);
  const span = `${line}:${column}`;
  const location = {
    file,
    module: null,
    unit: null,
    span,
    line,
    column: null,
    endLine: line,
    endColumn: null,
  };
  return { module: moduleOf(file), location: line > 0 ? location : null, isBuiltIn };
}

export class Places {
  /** By node: the number of its place, or 0. */
  readonly ofNode: Int32Array;
  private readonly lines = new PairIndex();
  private readonly places = new PairIndex();
  private readonly scripts = new Map<number, string>();

  /** The edges must not be signed yet. */
  constructor(sections: Sections) {
    const { nodes, edges, strings } = sections;
    const isShared = strings.tester((text) => text === 'shared');
    const isScript = strings.tester((text) => text === 'script' || text === 'script_or_debug_info');
    const follow = (node: number, isWanted: (name: number) => boolean): number => {
      for (let edge = nodes.firstEdge[node]; node >= 0 && edge < nodes.firstEdge[node + 1]; edge++)
        if (edges.type[edge] === EDGE.internal && isWanted(edges.name[edge])) return edges.target[edge];
      return -1;
    };
    this.ofNode = newColumn(nodes.count);
    const rows = sections.locations.toColumn();
    for (let at = 0; at < rows.length; at += 4) {
      const node = rows[at];
      const script = rows[at + 1];
      if (node < 0 || node >= nodes.count) continue;
      this.ofNode[node] = this.places.intern(this.lines.intern(script, rows[at + 2]), rows[at + 3]) + 1;
      // Only a function leads to its script, and so to the name that goes with the script's number.
      if (nodes.type[node] !== NODE.closure || this.scripts.has(script)) continue;
      const found = follow(follow(node, isShared), isScript);
      const name = found < 0 ? null : strings.text(nodes.name[found]).replace(/^system \/ Script( \/ )?/, '');
      if (name !== null && !name.startsWith('system / ')) this.scripts.set(script, name);
    }
  }

  at(number: number): Place | null {
    if (number === 0) return null;
    const [line, column] = [this.places.firsts.values[number - 1], this.places.seconds.values[number - 1]];
    const [script, row] = [this.lines.firsts.values[line], this.lines.seconds.values[line]];
    return {
      key: `${script}:${row}:${column}`,
      ...placeIn(this.scripts.get(script) ?? '', row + 1, column + 1),
    };
  }
}
