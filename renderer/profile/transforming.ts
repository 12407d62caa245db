// Adding and undoing transforms, with the graphs' saved paths kept in step.
import type { FrameChoice, Profile, SampledThread, Transform, TreeItem } from '../../shared/contract.ts';
import { moduleOf } from '../../shared/text/names.ts';
import { sampledThreadKey } from '../../shared/text/profiles.ts';
import { WHOLE } from '../flame/viewport.ts';
import type { ViewState } from '../trace/view-state.ts';

export type Target = Pick<TreeItem, 'id' | 'name' | 'module' | 'location' | 'category'>;

export interface Action {
  kind: Transform['kind'];
  title: string;
  /** For a narrow window. */
  short?: string;
  key: string;
  hint: string;
}

export const ACTIONS: Action[] = [
  { kind: 'focus', title: 'Focus', key: 'f', hint: 'Show only this function and what it calls' },
  { kind: 'merge', title: 'Merge', key: 'm', hint: 'Give its weight and its calls to its callers' },
  { kind: 'drop', title: 'Drop', key: 'd', hint: 'Leave out the samples that pass through it' },
  {
    kind: 'collapse-recursion',
    title: 'Collapse recursion',
    short: 'Recursion',
    key: 'r',
    hint: 'Merge its inner calls into its outermost',
  },
  {
    kind: 'collapse-module',
    title: 'Collapse module',
    short: 'Module',
    key: 'c',
    hint: 'Show each run of its module’s functions as one box',
  },
];

/** Null if it cannot be done to that target. */
export function transformOf(kind: Transform['kind'], target: Target | null): Transform | null {
  if (!target || target.category === 'root') return null;
  if (kind !== 'collapse-module') return { kind, name: target.name, id: target.id };
  const module = moduleOf(target);
  return module === null ? null : { kind, name: module };
}

/** Where a node is afterwards, as far as its own path can tell. */
function pathAfter(path: string[], { kind, id }: Transform, bottomUp: boolean): string[] {
  if (kind === 'merge') return path.filter((step) => step !== id);
  const [first, last] = id === undefined ? [-1, -1] : [path.indexOf(id), path.lastIndexOf(id)];
  if (first < 0) return path;
  if (kind === 'focus') return bottomUp ? path.slice(0, last + 1) : path.slice(first);
  return kind === 'collapse-recursion' ? path.toSpliced(first, last - first) : path;
}

/** Time stays where it is, but the other graphs are laid out anew. */
function zoomOut({ graphs }: ViewState): void {
  for (const graph of [graphs.heaviest, graphs.changes]) Object.assign(graph, { zoom: [], viewport: WHOLE });
  for (const graph of [graphs.heaviest, graphs.time, graphs.changes]) graph.scrolledRows = null;
}

export function addTransform(state: ViewState, transform: Transform): void {
  const { graphs, profile } = state;
  if (JSON.stringify(profile.transforms.at(-1)) === JSON.stringify(transform)) return;
  profile.transforms.push(transform);
  for (const graph of [graphs.heaviest, graphs.time, graphs.changes])
    graph.selected &&= pathAfter(graph.selected, transform, graph.bottomUp);
  zoomOut(state);
}

/** The saved paths pass through frames that come or go, so each graph starts afresh. */
export function chooseFrames(state: ViewState, choice: FrameChoice): void {
  const { graphs, profile } = state;
  Object.assign(profile, choice);
  for (const graph of [graphs.heaviest, graphs.time, graphs.changes]) graph.selected = null;
  profile.function = null;
  zoomOut(state);
}

/** Shows a profile unfiltered, so that it agrees with a figure that was clicked. */
export function showWhole(state: ViewState, { name }: Profile, threads: SampledThread[] = []): void {
  if (state.profile.foldsInlined || state.profile.hidesLibrary)
    chooseFrames(state, { foldsInlined: false, hidesLibrary: false });
  Object.assign(state.profile, {
    mode: 'heaviest',
    metric: name,
    threads: threads.map(sampledThreadKey),
    transforms: [],
  });
  Object.assign(state, { view: 'profile', range: null });
}

export function removeTransform(state: ViewState, at: number): void {
  if (state.profile.transforms.splice(at, 1).length > 0) zoomOut(state);
}
