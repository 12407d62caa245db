// What a thread is working on, as far as its stack tells.
import type { TellingLocal } from '../../../shared/contract.ts';
import { shortened } from '../../../shared/text/quoting.ts';
import { type Contents, LOCAL_KINDS, type LocalValue } from '../../models/contents.ts';
import { ROOT, type Site, targetOf } from '../../models/heap.ts';
import type { TraceData } from '../trace-data.ts';
import { strongTargets } from './edges.ts';
import { callsOf } from './locals.ts';

/** A request is often inside a continuation or a context, a few steps from the frame. */
const MAX_STEPS = 3;
const MAX_OBJECTS = 300;
const MAX_EDGES = 32;
const MAX_CHARACTERS = 100;

/** What is in a variable or a collection may be another thread's work. */
const leadsOn = ({ category, plumbing }: Site): boolean =>
  category === 'function' || category === 'thunk' || category === 'data' || plumbing;

/** The nearest request, or else the best of its calls' own locals, innermost first. */
export function tellingLocal(data: TraceData, contents: Contents, thread: number): TellingLocal | null {
  const own = data.cell('threadObject', thread);
  if (own === ROOT || !contents.asLocal) return null;
  const seen = new Set<number>();
  const rank = ({ kind }: LocalValue): number => LOCAL_KINDS.indexOf(kind);
  let best: (LocalValue & { object: number }) | null = null;
  let level = callsOf(data, own)
    .calls.flatMap(({ edges }) => edges)
    .map((edge) => targetOf(data.cell('edgeTarget', edge)));
  for (let step = 0; step <= MAX_STEPS && best?.kind !== 'request'; step++) {
    const next: number[] = [];
    for (const object of level) {
      const site = data.siteOf(object);
      if (seen.has(object) || !site.counted || seen.size >= MAX_OBJECTS) continue;
      seen.add(object);
      const found = contents.asLocal(data.cell('address', object), object);
      if (found && (step === 0 || found.kind === 'request') && (!best || rank(found) < rank(best)))
        best = { ...found, object };
      if (leadsOn(site)) next.push(...strongTargets(data, object, MAX_EDGES));
    }
    level = next;
  }
  return (
    best && {
      object: best.object,
      isRequest: best.kind === 'request',
      text: shortened(best.text(), MAX_CHARACTERS),
    }
  );
}
