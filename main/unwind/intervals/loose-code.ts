// Finds the entry state of "loose" code, which no flow from its own function's start reaches: cold parts, which
// another region jumps to, and the landing pads of exceptions, which nothing in the code leads to.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { AddressRange } from '../../target/module.ts';
import { flowFrom, type Program } from './flow.ts';
import { isFrameless, type State } from './frame-state.ts';
import { FUNCTION_ALIGNMENT } from './instructions.ts';
import { intervalAt, intervalBefore, Routine } from './routine.ts';
import { type Survey, Surveyor } from './survey.ts';

/** The state in which a jump from outside a region arrives at an address, if one does. */
export type Arrival = (address: number) => State | undefined;

/** The loose code around an address, from one jump target up to the next. */
export function stretchAt(region: Survey, address: number, arrivalAt: Arrival): AddressRange | null {
  const { loose, intervals } = region;
  const gapStart = intervalBefore(intervals, address)?.end ?? region.start;
  const gapEnd =
    intervals.at(firstIndex(intervals.length, (at) => intervals[at].start > address))?.start ?? region.end;
  let next = firstIndex(loose.length, (at) => loose[at] > address);
  let first = next - 1;
  if (!(loose[first] >= gapStart)) return null;
  while (loose[first - 1] >= gapStart && !arrivalAt(loose[first])) first--;
  while (loose[next] < gapEnd && !arrivalAt(loose[next])) next++;
  return { start: loose[first], end: loose[next] < gapEnd ? loose[next] : gapEnd };
}

export function surveyStretch(
  program: Program,
  region: Survey,
  stretch: AddressRange,
  arrivalAt: Arrival,
): Survey {
  const { convention } = program;
  const surveyor = new Surveyor(program, stretch, (address) => intervalAt(region.intervals, address)?.state);
  // Its flows may join the code around it, which shows whether their states are right.
  const ground = surveyor.ground;
  const arrival = arrivalAt(stretch.start);
  const before = intervalBefore(region.intervals, stretch.start)?.routine;
  const part = new Routine(arrival || !before ? stretch.start : before.start, false);
  part.isDynamic = !arrival && before !== undefined && before.isDynamic;

  return surveyor.sweep((address) => {
    if (arrival && address === stretch.start)
      return surveyor.settle(flowFrom(ground, address, arrival, 'certain'), part);
    const framed = arrival && !isFrameless(arrival, convention) ? [arrival] : [];
    const inner = arrival
      ? [...framed, ...part.bodies]
      : [...(before?.bodies ?? []), ...(before?.switches ?? [])];
    const asFunction = address % FUNCTION_ALIGNMENT === 0 && address === stretch.start;
    const flow = surveyor.fitting(
      address,
      asFunction ? [convention.entry, ...inner] : [...inner, convention.entry],
    );
    if (flow)
      surveyor.settle(
        flow,
        flow.steps.get(address)?.state === convention.entry ? new Routine(address, false) : part,
      );
  });
}
