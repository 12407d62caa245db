// What a finding on a profile asserts. A function is given by one of its frames, and weights are in the profile's unit.
// A sample's *owner* is its innermost frame of the program's own, where an inlined closure counts as its caller. It
// has none if unnamed code lies inside that frame. Every claim but `busy` is of the samples that are not idle.
import type { FrameIndex, ProfileIndex } from './indexes.ts';

/** Comes first in every finding. */
export interface BusyClaim {
  claim: 'busy';
  profile: ProfileIndex;
  /** These two add up to the profile's total. */
  busy: number;
  idle: number;
  /** The part of `busy` whose stacks are not whole. */
  cut: number;
  /** The part of `cut` that has no owner, and may have had one. */
  cutUnowned: number;
}

interface OfFunction {
  frame: FrameIndex;
  weight: number;
}

export type SampleClaim =
  | BusyClaim
  /** The function is the owner of `weight`. In `self` of that, all frames inside the owner are inlined, and none is a lock's. In `inlined` of `self`, there are some. */
  | ({ claim: 'owns'; self: number; inlined: number } & OfFunction)
  /** The function is the innermost frame of `weight`. */
  | ({ claim: 'runs' } & OfFunction)
  /** The function is in the stacks of `weight`. */
  | ({ claim: 'leads-to' } & OfFunction)
  /** `weight` is in the collector, or in a lock's functions. */
  | { claim: 'spent-on'; activity: 'collector' | 'lock'; weight: number }
  // The rest are of the samples that the second claim of the finding counts.
  /** In `weight` of them, the owner is at this frame's line. */
  | ({ claim: 'at-line' } & OfFunction)
  /** In `weight` of them, this function is inside the owner, inlined or not. */
  | ({ claim: 'through' } & OfFunction)
  /** In `weight` of them, the program's own functions end with these, outermost first. Direct recursion counts once. */
  | { claim: 'reached-by'; frames: FrameIndex[]; weight: number };
