import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { InputFile } from '../../io/input-file.ts';
import { type Column, release, sizeColumn } from '../../models/columns.ts';
import { type Heap, namedLabel, ROOT } from '../../models/heap.ts';
import type { FindOriginals } from '../../models/source-maps.ts';
import type { Workers } from '../../parallel/workers.ts';
import { CodeNames } from './code-names.ts';
import { spreadDetachedness } from './detached.ts';
import { type Header, NODE } from './header.ts';
import { labelEdges } from './labels.ts';
import { type Retention, signEdges } from './retention.ts';
import { ScriptLocations } from './scripts.ts';
import { readSections, type Sections } from './sections.ts';
import { Shapes } from './shapes.ts';
import { assignSites } from './sites.ts';
import { shallowSizes } from './sizes.ts';
import { v8Traits } from './traits.ts';
import { renamedVariables } from './variables.ts';

/** The types whose names are previews of their values. */
const VALUE_TYPES = [NODE.string, NODE.number, NODE.regexp, NODE.bigint, NODE.code, NODE.native];

/**
 * For a node whose name is its value: where that is in the file. For one of the engine's arrays: its size before
 * its owner is given that, since only the size tells how a hash table is laid out.
 */
function positions({ nodes, strings }: Sections, fileSize: number): Column {
  const isValue = Uint8Array.from(nodes.typeNames, (_, type) => Number(VALUE_TYPES.includes(type)));
  const position = sizeColumn(nodes.count, fileSize);
  for (let node = 0; node < nodes.count; node++) {
    if (isValue[nodes.type[node]] === 1) position[node] = strings.startOf(nodes.name[node]);
    else if (nodes.type[node] === NODE.array) position[node] = nodes.size[node];
  }
  return position;
}

/** Adds edges from the root to what is unreachable, weak for paths. Returns all the exceptions. */
function hangFromRoot(
  { nodes, edges }: Sections,
  { exceptions, unreachable }: Retention,
  label: number,
): Int32Array {
  const [at, added] = [nodes.firstEdge[ROOT + 1], unreachable.length];
  if (added === 0) return exceptions;
  edges.target.copyWithin(at + added, at, edges.count).set(unreachable, at);
  edges.name.copyWithin(at + added, at, edges.count).fill(label, at, at + added);
  edges.count += added;
  for (let node = ROOT + 1; node <= nodes.count; node++) nodes.firstEdge[node] += added;
  return new Int32Array(added + exceptions.length).map((_, index) =>
    index < added ? at + index : exceptions[index - added] + added,
  );
}

/** What needs names is done here. A worker meanwhile does what needs only the graph: first sizes, then retention. */
export async function readHeap(
  file: InputFile,
  header: Header,
  onProgress: ReportProgress,
  workers: Workers,
  findOriginals?: FindOriginals,
): Promise<Heap> {
  const sections = await readSections(file, header, onProgress, workers);
  const { nodes, edges, cut, hasAllEdges } = sections;
  onProgress({ phase: 'Naming the objects', fraction: null });
  spreadDetachedness(sections);
  const position = positions(sections, file.size);
  const sized = shallowSizes(sections, workers);
  sized.catch(() => {});
  const codeNames = new CodeNames(sections);
  const [locations, shapes] = [new ScriptLocations(sections, findOriginals), new Shapes(sections, codeNames)];
  const variables = renamedVariables(sections, locations);
  const size = await sized;

  const retention = signEdges(sections, workers);
  retention.catch(() => {});
  const { sites, site, detached } = assignSites(sections, size, locations, shapes);
  release(nodes.name);
  const { texts, privateLabels } = labelEdges(sections, codeNames, variables);
  // The root's edges are only numbered.
  edges.name.fill(namedLabel(texts.addEmpty()), 0, nodes.firstEdge[ROOT + 1]);
  const noHolder = namedLabel(texts.add(hasAllEdges ? '(no strong reference)' : '(holder lost)'));
  const pathExceptions = hangFromRoot(sections, await retention, noHolder);
  return {
    sites,
    site,
    size,
    position,
    address: nodes.id.subarray(0, nodes.count),
    firstEdge: nodes.firstEdge.subarray(0, nodes.count + 1),
    edgeTarget: edges.target.subarray(0, edges.count),
    edgeLabel: edges.name.subarray(0, edges.count),
    pathExceptions,
    labelNames: texts.build(),
    privateLabels,
    traits: v8Traits(detached),
    waits: [],
    isComplete: cut === null,
    embeddedSources: locations.originals?.sources,
    warnings: [
      ...[cut, sections.more].flatMap((message) => (message === null ? [] : [{ message }])),
      ...(locations.originals?.warnings ?? []),
    ],
  };
}
