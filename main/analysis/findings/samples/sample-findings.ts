// The findings on profiles: the hot path, and time in the collector or in locks.
import type { BusyClaim, Finding, Profile, SampleClaim, WeightUnit } from '../../../../shared/contract.ts';
import { formatShare, plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { mainProfile, NATIVE_SAMPLES, WEIGHT_FORMATS } from '../../../../shared/text/profiles.ts';
import { NO_STACK } from '../../../models/stacks.ts';
import { isUnknown } from '../../calls/frame-roles.ts';
import { attribute, type Attribution, busyWeights, type SampleEvidence } from './attribution.ts';
import { HOT_SHARE, ProfileClaims, type Spending } from './claims.ts';
import { isTime, type Measure, measureOf, recordedLength, sampleWeight } from './measures.ts';
import { sampleFinding, wholeName } from './sentences.ts';

/** With this many, a share is good to about 14 points either way. */
const MIN_SAMPLES = 50;
/** Less than this in all is no one's problem. */
const MIN_WEIGHTS: Partial<Record<Measure['kind'], number>> = { delay: 1e9, memory: 10e6 };
/** A finding on memory rests on at least this many samples of like weight. */
const MIN_SUPPORT = 5;
/** The most that one sample is taken to weigh, where they are summed. Profilers sample at 100 Hz or more. */
const MAX_SUMMED: Record<WeightUnit, number> = { nanoseconds: 10e6, bytes: 1, count: 1 };
const MIN_TRACED = 100e6;
const MANY_UNKNOWN = 0.25;

export interface SampleVerdict {
  findings: Finding[];
  /** Why the main profile has no finding. */
  quiet: string | null;
}

/** The first of each kind, from the main one on: pprof and others give each weight a count beside it. Time leads. */
function judged(profiles: Profile[]): Profile[] {
  const main = mainProfile(profiles);
  const kindOf = (profile: Profile): string =>
    isTime(measureOf(profile)) ? 'time' : measureOf(profile).kind;
  const others = profiles.filter((profile) => profile.total > 0 && kindOf(profile) !== 'events');
  const firsts = Array.from(Map.groupBy([main, ...others], kindOf).values(), ([first]) => first);
  return firsts.sort((a, b) => Number(kindOf(b) === 'time') - Number(kindOf(a) === 'time'));
}

/** `length` is that of the whole recording. */
function whyTooLittle(
  profile: Profile,
  { busy, idle }: BusyClaim,
  weights: Float64Array,
  length: number,
): string | null {
  const { kind, isExact, minRate = 0 } = measureOf(profile);
  const { name, unit, duration } = profile;
  if (name === NATIVE_SAMPLES)
    return 'No thread was sampled while it ran Java code. Threads in native methods mostly wait, so they were not judged.';
  const besides = idle > 0 ? ` besides the ${formatShare(idle, idle + busy)} that is idle` : '';
  // Without times, a record is the sum of any number of samples.
  const isSummed = duration === null;
  const least = MIN_WEIGHTS[kind] ?? (isExact ? MIN_TRACED : 0);
  if (busy < least || (kind === 'events' && isSummed && busy < MIN_SAMPLES))
    return `${code(name)} has only ${WEIGHT_FORMATS[unit](busy)}${besides}, which is too little to judge.`;
  if (!isSummed && busy < (minRate * length) / 1e9)
    return `${code(name)} has only ${WEIGHT_FORMATS[unit](busy)}, which for a recording of this length is too little to judge.`;
  const each = Math.min(sampleWeight(profile, weights), isSummed ? MAX_SUMMED[unit] : Infinity);
  if (isExact || (busy > 0 && Math.round(busy / each) >= MIN_SAMPLES)) return null;
  return `${code(name)} has fewer than ${plural(MIN_SAMPLES, 'sample')}${besides}, which is too few to judge. Record for longer, or while the program is busy.`;
}

/** How many samples of equal weight would tell as much as those behind a claim (Kish's effective sample size). */
function supportOf(
  evidence: SampleEvidence,
  { owner }: Attribution,
  profile: number,
  lead: SampleClaim,
): number {
  if (!('frame' in lead)) return Infinity;
  const { stacks, frameFunction, sampleProfile, sampleStack, sampleWeight: weights } = evidence;
  const isIt = (stack: number): boolean =>
    stack !== NO_STACK && frameFunction[stacks.frame[stack]] === frameFunction[lead.frame];
  const counts = new Uint8Array(stacks.parent.length);
  for (let stack = 0; stack < counts.length; stack++) {
    const isUnder = lead.claim === 'leads-to' && counts[stacks.parent[stack]] === 1;
    counts[stack] = Number(isUnder || isIt(lead.claim === 'owns' ? owner[stack] : stack));
  }
  let [sum, squares] = [0, 0];
  for (let sample = 0; sample < weights.length; sample++) {
    if (sampleProfile[sample] !== profile || counts[sampleStack[sample]] !== 1) continue;
    sum += weights[sample];
    squares += weights[sample] ** 2;
  }
  return sum ** 2 / squares;
}

function quietText(
  { frames, stacks }: SampleEvidence,
  profile: Profile,
  basis: BusyClaim,
  weights: Float64Array,
): string {
  const whole = wholeName(basis, measureOf(profile));
  const isNameless = frames.map(isUnknown);
  let unknown = basis.busy;
  for (let stack = 0; stack < weights.length; stack++)
    if (!isNameless[stacks.frame[stack]]) unknown -= weights[stack];
  return [
    `No one function stands out: none that has a name runs in ${formatShare(HOT_SHARE, 1)} of ${whole}.`,
    unknown >= basis.busy * MANY_UNKNOWN &&
      `Code without a name has ${formatShare(unknown, basis.busy)}, and was not judged.`,
    basis.idle > basis.busy && `${formatShare(basis.idle, basis.idle + basis.busy)} of the profile is idle.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `isCollectorTold`: another finding has measured the collector's pauses already. */
export function judgeSamples(
  evidence: SampleEvidence,
  sampleTime: Float64Array,
  isCollectorTold: boolean,
): SampleVerdict {
  const { frames, stacks, roles } = evidence;
  const charged = attribute(evidence);
  const length = recordedLength(sampleTime);
  const verdicts = judged(evidence.profiles).map((profile): SampleVerdict => {
    const measure = measureOf(profile);
    const { weights, claim } = busyWeights(evidence, charged, profile.profile, measure);
    const tooLittle = whyTooLittle(profile, claim, weights, length);
    if (tooLittle) return { findings: [], quiet: tooLittle };
    const activities: Spending[] = isTime(measure) ? ['lock', 'collector'] : [];
    const all = new ProfileClaims(evidence, charged, weights, claim).find(
      activities,
      isCollectorTold ? 'collector' : null,
    );
    // Samples of memory differ so much in weight that one can outweigh all the others.
    const isUneven = measure.kind === 'memory' && profile.duration !== null;
    const found = all.filter(
      ([, lead]) => !isUneven || supportOf(evidence, charged, profile.profile, lead) >= MIN_SUPPORT,
    );
    if (found.length === 0 && all.length > 0)
      return {
        findings: [],
        quiet: `What stands out in ${code(profile.name)} rests on a few heavy samples, which is too few to judge. Record for longer.`,
      };
    const isCollecting = found.some(([, lead]) => lead.claim === 'spent-on' && lead.activity === 'collector');
    const collecting = (isCollecting ? charged.activity : []).find(
      (start, stack) =>
        start !== NO_STACK && weights[stack] > 0 && roles.activityOf(stacks.frame[start]) === 'collector',
    );
    const collectorAdvice =
      collecting === undefined ? undefined : roles.collectorAdvice(stacks.frame[collecting]);
    return {
      findings: found.map((claims) => sampleFinding(claims, { frames, profile, collectorAdvice })),
      quiet: found.length > 0 || isCollectorTold ? null : quietText(evidence, profile, claim, weights),
    };
  });
  return { findings: verdicts.flatMap(({ findings }) => findings), quiet: verdicts[0].quiet };
}
