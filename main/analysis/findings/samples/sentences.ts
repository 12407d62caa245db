// Writes a finding on a profile from its claims.
import type { BusyClaim, Finding, Named, Profile, SampleClaim } from '../../../../shared/contract.ts';
import { baseName, formatShare } from '../../../../shared/text/format.ts';
import { code, nameText } from '../../../../shared/text/names.ts';
import { WEIGHT_FORMATS } from '../../../../shared/text/profiles.ts';
import { columnOf, isAtDefinition } from '../../calls/counterparts.ts';
import { at, fact } from '../evidence.ts';
import { type Measure, measureOf } from './measures.ts';

/** Less than this share of the weight is not mentioned. */
const NEGLIGIBLE = 0.02;

const MAX_COLUMN = 200;

const ANONYMOUS = /^(?:\(anonymous\)|<\w+>)$/;

const LOCK_REMEDY =
  'Take the lock less often, hold it for less, or give each thread data of its own. Locking costs time even when no other thread wants the lock, so this alone does not prove contention.';
const COLLECTOR_REMEDY = 'Allocate less, keep less alive, or give the collector more room.';
const HOT_REMEDIES: Record<Measure['kind'], string> = {
  cpu: 'Make it do less, or call it less often. Samples do not show whether its calls are slow or many.',
  elapsed:
    'Make it do less, or call it less often. This profile does not show whether its calls are slow or many, and may count time in which it was blocked.',
  delay:
    'If it is a lock, hold it for less or split it. A thread that only waits for work does no harm, however long it waits.',
  memory:
    'Check whether it can allocate less, or reuse what it has. A profile shows what allocated memory, not what keeps it alive.',
  events: 'Start there to bring the count down.',
};

type Lead = Extract<SampleClaim, { claim: 'owns' | 'runs' | 'leads-to' | 'spent-on' }>;

export interface Wording {
  frames: Named[];
  profile: Profile;
  /** The runtime's own advice on its collector. */
  collectorAdvice?: string;
}

/** Less would not change a share by a point. */
const hasIdle = ({ busy, idle }: BusyClaim): boolean => idle > busy * 0.005;

/** `the CPU time`, `the busy samples`. */
export function wholeName(basis: BusyClaim, { noun }: Measure): string {
  if (!hasIdle(basis)) return `the ${noun}`;
  return `the busy ${noun === 'samples' ? noun : 'time'}`;
}

function verbOf({ kind, noun }: Measure): string {
  if (kind === 'memory') return 'comes from';
  if (kind === 'delay') return 'is charged to';
  return noun === 'samples' ? 'are in' : kind === 'events' ? 'is in' : 'is spent in';
}

/** A name that says nothing needs its place. */
const functionName = (named: Named): string =>
  nameText(named) +
  (ANONYMOUS.test(named.name) && named.location ? ` of ${baseName(named.location.file)}` : '');

function placeOf(lead: Lead, frames: Named[]): string {
  if (lead.claim === 'spent-on')
    return lead.activity === 'lock' ? 'taking, awaiting and releasing locks' : 'the garbage collector';
  const name = functionName(frames[lead.frame]);
  if (lead.claim === 'leads-to') return `${name} and all that it calls`;
  if (lead.claim === 'runs') return `${name} itself`;
  return lead.self > lead.weight * (1 - NEGLIGIBLE) ? name : `${name} and the library code that it calls`;
}

function textOf(basis: BusyClaim, lead: Lead, details: SampleClaim[], { frames, profile }: Wording): string {
  const [format, measure] = [WEIGHT_FORMATS[profile.unit], measureOf(profile)];
  const { busy, idle } = basis;
  // A stack loses its outer frames, so what is known by an inner one is not in doubt.
  const isInner = lead.claim === 'runs' || (lead.claim === 'spent-on' && lead.activity === 'lock');
  const cut = lead.claim === 'owns' ? basis.cutUnowned : isInner ? 0 : basis.cut;
  const isRelease = details.some((one) => one.claim === 'through' && /unlock/i.test(frames[one.frame].name));
  const hasInlined = lead.claim === 'owns' && lead.inlined > lead.weight * NEGLIGIBLE;
  const isShared = lead.claim === 'owns' && lead.self > 0 && lead.self <= lead.weight * (1 - NEGLIGIBLE);
  return [
    `That is ${format(lead.weight)} of ${format(busy)} in ${code(profile.name)}${profile.threads.length > 1 ? ', added up over all threads' : ''}.`,
    hasIdle(basis) && `Another ${format(idle)} was idle or waiting, and is left out.`,
    isShared &&
      `Its own code${hasInlined ? ', with what is inlined into it,' : ''} has ${formatShare(lead.self, busy)}.`,
    !isShared && hasInlined && 'It includes the code that is inlined into it.',
    lead.claim === 'leads-to' && 'It is spread over several functions.',
    measure.kind === 'delay' &&
      isRelease &&
      'A wait is charged to the code that released the lock, not to the code that waited.',
    cut > busy * NEGLIGIBLE &&
      `It may be more: ${formatShare(cut, busy)} is in stacks that are cut short${lead.claim === 'owns' ? ' before any of the program’s code' : ''}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function factOf(detail: SampleClaim, lead: Lead, busy: number, frames: Named[]): Finding['evidence'] {
  if (!('weight' in detail)) return [];
  const share = formatShare(detail.weight, busy);
  if (detail.claim === 'reached-by') {
    const names = detail.frames.map((frame) => nameText(frames[frame])).join(' → ');
    const caller = detail.frames[detail.frames.length - 2];
    return [fact(`${share} by way of ${names}.`, frames[caller], { kind: 'frame', frame: caller })];
  }
  if (detail.claim !== 'at-line' && detail.claim !== 'through') return [];
  const [named, subject] = [frames[detail.frame], { kind: 'frame', frame: detail.frame } as const];
  if (detail.claim === 'through') return [fact(`${share} under ${nameText(named)}.`, null, subject)];
  if (lead.claim !== 'owns')
    return [fact(`${share} under ${nameText(named)}${at(named.location)}.`, named, subject)];
  return named.location ? [fact(`${share}${at(named.location)}.`, named, subject)] : [];
}

function lineOf(named: Named): Pick<Finding, 'location' | 'locationLabel'> {
  if (!isAtDefinition(named)) return { location: named.location };
  // The start of a minified line is other code.
  if ((columnOf(named) ?? 0) > MAX_COLUMN) return { location: null };
  return { location: named.location, locationLabel: 'the function starts here' };
}

export function sampleFinding(claims: SampleClaim[], wording: Wording): Finding {
  const [basis, lead, ...details] = claims as [BusyClaim, Lead, ...SampleClaim[]];
  const { frames, profile, collectorAdvice } = wording;
  const measure = measureOf(profile);
  const { busy, idle } = basis;
  const isMostlyIdle = idle > busy;
  const line = details.find((detail) => detail.claim === 'at-line');
  const frame =
    (lead.claim === 'owns' || lead.claim === 'spent-on' ? line?.frame : undefined) ??
    ('frame' in lead ? lead.frame : null);
  const activity = lead.claim === 'spent-on' ? lead.activity : null;
  const verb = activity === 'lock' && measure.noun !== 'samples' ? 'is spent' : verbOf(measure);
  const place =
    activity === 'lock' && measure.noun === 'samples' ? 'the functions of locks' : placeOf(lead, frames);
  return {
    kind:
      activity === 'collector'
        ? 'gc'
        : activity === 'lock' || measure.kind === 'delay'
          ? 'contention'
          : 'hot',
    rule: activity ? `${activity}-time` : measure.kind === 'delay' ? 'long-waits' : 'hot-path',
    title: `${formatShare(lead.weight, busy)} of ${wholeName(basis, measure)} ${verb} ${place}${isMostlyIdle ? `, but ${formatShare(idle, idle + busy)} of the profile is idle` : ''}.`,
    text: textOf(basis, lead, details, wording),
    evidence: details.flatMap((detail) => factOf(detail, lead, busy, frames)),
    remedy:
      activity === 'lock'
        ? LOCK_REMEDY
        : activity
          ? `${COLLECTOR_REMEDY} ${collectorAdvice ?? ''}`.trim()
          : HOT_REMEDIES[measure.kind],
    bytes: null,
    ...(frame === null ? { location: null } : lineOf(frames[frame])),
    subject: frame === null ? null : { kind: 'frame', frame },
    deadlock: null,
    sampleClaims: claims,
  };
}
