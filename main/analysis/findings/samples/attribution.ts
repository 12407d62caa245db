// Who each stack's weight is charged to. `shared/contract/sample-claims.ts` defines a sample's owner.
import type { BusyClaim, Profile } from '../../../../shared/contract.ts';
import type { SampleColumns } from '../../../models/samples.ts';
import { type FrameRecord, NO_STACK, type Stacks } from '../../../models/stacks.ts';
import { type FrameRoles, isInlinedClosure, isUnknown } from '../../calls/frame-roles.ts';
import { isTime, type Measure } from './measures.ts';

export interface SampleEvidence extends Omit<SampleColumns, 'sampleTime'> {
  frames: FrameRecord[];
  frameFunction: Int32Array;
  stacks: Stacks;
  roles: FrameRoles;
  profiles: Profile[];
  /** By ending. */
  isCut: boolean[];
  /** By thread. */
  threadLabels: (string | null)[];
}

/** By stack: one of the stacks that it ends with, itself included, or `NO_STACK`. */
export interface Attribution {
  owner: Int32Array;
  /** Of an owner: the next one outside it that is of another function. */
  caller: Int32Array;
  /** The outermost inside its owner that is a lock's, or is not inlined. */
  callee: Int32Array;
  /** Its outermost in the collector, or failing that in a lock's functions. */
  activity: Int32Array;
}

export function attribute({
  stacks: { parent, frame },
  frames,
  frameFunction,
  roles,
}: SampleEvidence): Attribution {
  const [owner, caller, callee, activity] = [0, 1, 2, 3].map(() =>
    new Int32Array(parent.length).fill(NO_STACK),
  );
  const origins = frames.map((record, own) => (isInlinedClosure(record) ? 'library' : roles.originOf(own)));
  const activities = frames.map((_, own) => roles.activityOf(own));
  for (let stack = 0; stack < parent.length; stack++) {
    const outer = parent[stack];
    const own = frame[stack];
    const outerOwner = outer === NO_STACK ? NO_STACK : owner[outer];
    if (origins[own] === 'own') {
      const isAgain = outerOwner !== NO_STACK && frameFunction[frame[outerOwner]] === frameFunction[own];
      owner[stack] = stack;
      caller[stack] = isAgain ? caller[outerOwner] : outerOwner;
    } else if (origins[own] === 'library' && outerOwner !== NO_STACK) {
      owner[stack] = outerOwner;
      const isCall = !frames[own].inlined || activities[own] === 'lock';
      callee[stack] = callee[outer] === NO_STACK && isCall ? stack : callee[outer];
    }
    const within = outer === NO_STACK ? NO_STACK : activity[outer];
    const isCollecting = within !== NO_STACK && activities[frame[within]] === 'collector';
    const starts =
      activities[own] === 'collector' ? !isCollecting : activities[own] === 'lock' && within === NO_STACK;
    activity[stack] = starts ? stack : within;
  }
  return { owner, caller, callee, activity };
}

/** Linux's thread for a processor that has nothing to do. */
const IDLE_THREAD = /^swapper(?:\/\d+)?$/;

/** By stack: the weight of a profile's samples that are not idle. */
export function busyWeights(
  evidence: SampleEvidence,
  { owner, activity }: Attribution,
  profile: number,
  measure: Measure,
): { weights: Float64Array; claim: BusyClaim } {
  const { stacks, frames, roles, sampleProfile, sampleStack, sampleWeight, sampleThread, sampleEnding } =
    evidence;
  const isIdleThread = evidence.threadLabels.map((label) => IDLE_THREAD.test(label ?? ''));
  const doing = frames.map((_, frame) => roles.activityOf(frame));
  const isIdle = (stack: number, thread: number): boolean => {
    const frame = stacks.frame[stack];
    if (doing[frame] === 'waiting' && measure.kind === 'elapsed')
      return activity[stack] === NO_STACK || doing[stacks.frame[activity[stack]]] !== 'lock';
    // It also handles interrupts, which have names where there are any.
    return doing[frame] === 'idle' || (isIdleThread[thread] && isUnknown(frames[frame]));
  };
  const mayIdle = isTime(measure);
  const weights = new Float64Array(stacks.parent.length);
  const claim: BusyClaim = { claim: 'busy', profile, busy: 0, idle: 0, cut: 0, cutUnowned: 0 };
  for (let sample = 0; sample < sampleStack.length; sample++) {
    if (sampleProfile[sample] !== profile) continue;
    const stack = sampleStack[sample];
    const weight = sampleWeight[sample];
    if (stack !== NO_STACK && mayIdle && isIdle(stack, sampleThread[sample])) claim.idle += weight;
    else {
      claim.busy += weight;
      if (evidence.isCut[sampleEnding[sample]]) {
        claim.cut += weight;
        if (stack === NO_STACK || owner[stack] === NO_STACK) claim.cutUnowned += weight;
      }
      if (stack !== NO_STACK) weights[stack] += weight;
    }
  }
  return { weights, claim };
}
