// What a thread's calls hold. In the heap, frames are steps between a thread and those objects.
import { isFieldLabel, isFrameSite, type Site, targetOf } from '../../models/heap.ts';
import type { TraceData } from '../trace-data.ts';

/** A stack can be millions of frames deep. */
const MAX_EDGES = 2000;

/** The calls, innermost first, each with the edges to what it holds. `isWhole` is false if there are too many. */
export function callsOf(
  data: TraceData,
  thread: number,
): { calls: { frame: number; edges: number[] }[]; isWhole: boolean } {
  const calls: { frame: number; edges: number[] }[] = [];
  const seen = new Set([thread]);
  let budget = MAX_EDGES;
  // A task leads to its outermost call, and each of its calls to the next.
  const isTask = data.siteOf(thread).category !== 'thread';
  const isCall = (site: Site): boolean => (isTask ? Boolean(site.isCall) : isFrameSite(site));
  // A coroutine also has its name and its code.
  const isOwnPart = (edge: number, { category }: Site): boolean =>
    isFieldLabel(data.cell('edgeLabel', edge)) || category === 'function' || category === 'runtime';
  const inOrder = (): typeof calls => (isTask ? calls.toReversed() : calls);
  for (const holder of seen) {
    const inFrame = isCall(data.siteOf(holder));
    const edges: number[] = [];
    if (inFrame) calls.push({ frame: holder, edges });
    for (let edge = data.cell('firstEdge', holder); edge < data.cell('firstEdge', holder + 1); edge++) {
      if (budget-- === 0) return { calls: inOrder(), isWhole: false };
      const target = targetOf(data.cell('edgeTarget', edge));
      const site = data.siteOf(target);
      if (isCall(site) || (site.plumbing && !inFrame)) seen.add(target);
      else if (inFrame && site.counted && !(isTask && isOwnPart(edge, site))) edges.push(edge);
    }
  }
  return { calls: inOrder(), isWhole: true };
}
