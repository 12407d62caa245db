// One pass over the file, whatever the order of its sections. The edges are over half of it, so a worker reads them.
import { formatBytes, formatCount } from '../../../shared/text/format.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, type InputFile, type SharedFile, sourceOf } from '../../io/input-file.ts';
import { IntList } from '../../models/columns.ts';
import type { Task, Workers } from '../../parallel/workers.ts';
import { moreFollows } from '../common/profile/json.ts';
import { Header } from './header.ts';
import { type Edges, newEdges, Nodes, readEdges } from './records.ts';
import { damaged, EndOfFile, Scanner } from '../../io/json-scanner.ts';
import { Strings } from './strings.ts';

const PROGRESS_BYTES = 2 ** 23;

export interface Sections {
  header: Header;
  nodes: Nodes;
  edges: Edges;
  strings: Strings;
  /** Four numbers for each: node, script, line and column. */
  locations: IntList;
  /** Says where a file that is cut short ends, and what that took with it. */
  cut: string | null;
  /** Says that a second document follows. */
  more: string | null;
  hasAllEdges: boolean;
}

function startScanning(file: ByteSource, onProgress: ReportProgress): Scanner {
  let reported = 0;
  const scanner = new Scanner(file, (offset) => {
    if (offset < reported + PROGRESS_BYTES) return;
    reported = offset;
    onProgress({ phase: 'Reading the snapshot', fraction: offset / file.size });
  });
  return scanner;
}

/** V8 writes it first. A file that a tool has rewritten may have it anywhere. */
export function readHeader(file: ByteSource): Header {
  const scanner = startScanning(file, () => {});
  try {
    for (const key of scanner.keys()) {
      if (key === 'snapshot') return new Header(scanner.smallValue());
      scanner.skipValue();
    }
  } catch (error) {
    if (!(error instanceof EndOfFile)) throw error;
    throw new InputError('the snapshot is cut short before the end of its header. Was the disk full?');
  }
  throw damaged('it has no header');
}

function readLocations(scanner: Scanner, { header, nodes, locations }: Sections): void {
  const width = header.fields('location').length;
  if (width === 0) {
    scanner.skipValue();
    return;
  }
  const [nodeAt, scriptAt, lineAt, columnAt] = header.offsets(
    'location',
    'object_index',
    'script_id',
    'line',
    'column',
  );
  scanner.records(width, (values, count) => {
    for (let at = 0; at < count; at += width) {
      locations.pushPair(values[at + nodeAt] / nodes.width, values[at + scriptAt]);
      locations.pushPair(values[at + lineAt], values[at + columnAt]);
    }
  });
}

function checkWhole({ header, nodes, edges, strings }: Sections, finished: Set<unknown>): void {
  const has = (...names: string[]): boolean => names.every((name) => finished.has(name));
  if (has('nodes') && nodes.count !== (header.nodeCount ?? nodes.count))
    throw damaged('it has fewer nodes than its header says');
  if (has('nodes', 'edges') && nodes.firstEdge[nodes.count] !== edges.count)
    throw damaged('its nodes and its edges do not agree on how many edges there are');
  if (has('nodes') && edges.lastTarget >= nodes.count)
    throw damaged('an edge leads to a node that is not there');
  let { lastName } = edges;
  for (let node = 0; node < nodes.count; node++) if (nodes.name[node] > lastName) lastName = nodes.name[node];
  if (lastName >= (has('strings') ? strings.count : 2 ** 31))
    throw damaged('it names a string that is not there');
}

function describeCut(
  { header, nodes, edges, strings }: Sections,
  finished: Set<unknown>,
  size: number,
): string {
  const only = (count: number, declared: number | null): string =>
    formatCount(count) + (declared === null ? '' : ` of ${formatCount(declared)}`);
  const losses = [
    !finished.has('nodes') && `It has only ${only(nodes.count, header.nodeCount)} objects.`,
    !finished.has('edges') &&
      `It has only ${only(edges.count, header.edgeCount)} references, so retained sizes and paths cannot be trusted.`,
    !finished.has('strings') &&
      (strings.count === 0
        ? 'All names are lost.'
        : `Names after the first ${formatCount(strings.count)} are lost.`),
  ];
  const start = `The snapshot is cut short: it ends at byte ${formatCount(size)} (${formatBytes(size)}), as when a disk fills up.`;
  return [start, ...losses.filter(Boolean)].join(' ');
}

export const EDGES_TASK: Task<{ file: SharedFile; edges: Edges }, Edges> = {
  name: 'v8-edges',
  run({ file, edges }) {
    const source = sourceOf(file);
    const scanner = new Scanner(source, () => {});
    try {
      for (const key of scanner.keys()) {
        if (key === 'edges') {
          readEdges(scanner, readHeader(source), edges);
          break;
        }
        if (key === 'nodes') scanner.skipRecords();
        else scanner.skipValue();
      }
    } catch (error) {
      if (!(error instanceof EndOfFile)) throw error;
    }
    return edges;
  },
};

/** `others` read further sections, by name. */
export async function readSections(
  file: InputFile,
  header: Header,
  onProgress: ReportProgress,
  workers: Workers,
  others: Record<string, (scanner: Scanner) => void> = {},
): Promise<Sections> {
  const nodes = new Nodes(header, file.size);
  const edges = newEdges(header, file.size, nodes);
  const edgesOfWorker =
    workers.count > 1
      ? workers.run(EDGES_TASK, { file: file.share(), edges }, { transfer: [edges.name.buffer] })
      : null;
  edgesOfWorker?.catch(() => {});
  const strings = new Strings(file);
  const sections: Sections = {
    header,
    nodes,
    edges,
    strings,
    locations: new IntList(),
    cut: null,
    more: null,
    hasAllEdges: true,
  };
  const scanner = startScanning(file, onProgress);
  const finished = new Set<unknown>();
  let isCut = false;
  try {
    for (const key of scanner.keys()) {
      if (key === 'nodes') scanner.records(nodes.width, nodes.take);
      else if (key === 'edges' && finished.has(key)) throw damaged('it has two lists of edges');
      else if (key === 'edges' && edgesOfWorker) scanner.skipRecords();
      else if (key === 'edges') readEdges(scanner, header, edges);
      else if (key === 'strings') scanner.strings((start, length) => strings.add(start, length));
      else if (key === 'locations') readLocations(scanner, sections);
      else if (typeof key === 'string' && Object.hasOwn(others, key)) others[key](scanner);
      else scanner.skipValue();
      finished.add(key);
    }
    const missing = ['nodes', 'edges', 'strings'].find((name) => !finished.has(name));
    if (missing) throw damaged(`it has no ${missing}`);
    if (scanner.hasMore()) sections.more = moreFollows(scanner.offset);
  } catch (error) {
    isCut = error instanceof EndOfFile;
    // The fault that comes first in the file is the one to tell.
    if (!isCut && finished.has('edges')) await edgesOfWorker;
    if (!isCut) throw error;
  }
  sections.edges = (await edgesOfWorker) ?? edges;
  if (isCut) {
    sections.cut = describeCut(sections, finished, file.size);
    sections.hasAllEdges = finished.has('nodes') && finished.has('edges');
  }
  if (nodes.count === 0)
    throw sections.cut
      ? new InputError('the snapshot is cut short before its first object. Was the disk full?')
      : damaged('it has no nodes');
  checkWhole(sections, finished);
  if (!sections.hasAllEdges) keepSoundEdges(sections);
  return sections;
}

/** Drops the edges that are missing, and those from or to a node that is. */
function keepSoundEdges({ nodes, edges }: Sections): void {
  let kept = 0;
  for (let node = 0, edge = 0; node < nodes.count; node++) {
    for (const end = Math.min(nodes.firstEdge[node + 1], edges.count); edge < end; edge++) {
      if (edges.target[edge] >= nodes.count) continue;
      edges.type[kept] = edges.type[edge];
      edges.name[kept] = edges.name[edge];
      edges.target[kept++] = edges.target[edge];
    }
    nodes.firstEdge[node + 1] = kept;
  }
  edges.count = kept;
}
