import type { Finding } from '../../../shared/contract.ts';
import { callersDoubt, isAtInstruction } from '../../../shared/text/crashes.ts';
import { formatLocation, plural } from '../../../shared/text/format.ts';
import { code } from '../../../shared/text/names.ts';
import { placedName, threadName } from '../../../shared/text/threads.ts';
import { isInterpreted } from '../../models/frames.ts';
import type { CrashRecord, FrameRecord, ThreadRecord } from '../../models/stacks.ts';
import { isCrashGuessed } from '../stack-places.ts';
import { callerOfCrash, type CrashCaller } from './crash-caller.ts';
import { blameWords, causeName, isFoundLate, isProbablySent, mayBeSent, remedyFor } from './crash-causes.ts';
import { at, type Evidence, fact, framesOf } from './evidence.ts';
import { inFrame, inPlace, placed, threadPlace } from './thread-places.ts';

/** "in a call of `compress2` from `pack` at store.c:25". */
function callerPhrase({ frame, called, isGuess }: CrashCaller): string {
  const how = called ? `in a call of ${code(called.name)} from` : 'under';
  return `${isGuess ? 'perhaps ' : ''}${how} ${code(frame.name)}${at(frame.location)}`;
}

function titleOf(
  crash: CrashRecord,
  place: FrameRecord | null,
  isGuess: boolean,
  caller: CrashCaller | null,
): string {
  const { signal, cause, isCauseGuess } = crash;
  if (cause === 'outside') return `The program ended after another process sent it ${signal}.`;
  const name = causeName(crash);
  // Without a name, the frame may be the C library's own in a static program.
  const isScript = caller !== null && isInterpreted(caller.frame);
  const isPlaced =
    place &&
    place !== caller?.frame &&
    ((name === null && !isScript) || (place.function !== null && place.category !== 'runtime'));
  const where = isPlaced ? blameWords(crash, isGuess) + code(placedName(place)) : '';
  const under = caller && (isPlaced || isScript) ? `${isPlaced ? ',' : ''} ${callerPhrase(caller)}` : '';
  return isCauseGuess
    ? `The program crashed with ${signal}${where}${under}; the cause may be ${name}.`
    : `The program crashed with ${name ?? signal}${where}${under}.`;
}

function textOf(
  crash: CrashRecord,
  record: ThreadRecord | null,
  place: FrameRecord | null,
  isGuess: boolean,
): string {
  const { cause, meaning, faultAddress, panicPlace, endedBy, isInHandler } = crash;
  const sentences = [
    record
      ? `${threadName(record)} stopped${isGuess ? ', perhaps' : ''}${inFrame(place)}: ${meaning}.`
      : `The dump does not show which thread was at fault: ${meaning}.`,
    callersDoubt(crash),
    faultAddress !== null &&
      `The ${isAtInstruction(crash) ? 'instruction is at' : 'address was'} ${faultAddress}.`,
    panicPlace && `The panic gives its place as ${formatLocation(panicPlace)}.`,
    cause === 'stack-overflow' &&
      record?.end === 'complete' &&
      `It is ${plural(record.depth, 'frame')} deep.`,
    isGuess && 'The frame is a guess.',
    isInHandler && 'This was within a signal handler.',
    endedBy && `A signal handler ran, and the process then ended with ${endedBy}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Starts the sentence that says what the blamed frame is to the crash. */
function leadOf(crash: CrashRecord, place: FrameRecord | null, isGuess: boolean): string {
  if (isFoundLate(crash)) return `It ${isGuess ? 'may have been' : 'was'} noticed`;
  const isCall = crash.through !== null || (place !== null && isInterpreted(place));
  return `The ${isCall ? 'call' : 'fault'} ${isGuess ? 'may be' : 'is'}`;
}

function labelOf(
  { panicPlace, functionPlace, through }: CrashRecord,
  place: FrameRecord | null,
  isGuess: boolean,
): string {
  if (panicPlace && !place?.location) return 'the panic’s place';
  if (isGuess) return 'a guess';
  if (functionPlace) return 'where the function is entered; its check has no line';
  return through === null ? 'the nearest frame of the program’s' : 'the call that led to it';
}

function callerLabel({ isGuess, frame }: CrashCaller): string {
  if (isGuess) return 'a guess';
  // The standard library's lines are passed over.
  return isInterpreted(frame) && frame.category !== 'runtime'
    ? 'the program’s nearest line'
    : 'the nearest caller with a line';
}

/** No line is blamed, since a signal that is sent lands wherever a thread happens to be. */
function perhapsSent(evidence: Evidence, crash: CrashRecord): Finding {
  const { signal, thread } = crash;
  const isProbable = isProbablySent(crash);
  const place = thread === null ? null : threadPlace(evidence, thread);
  const who =
    thread === null
      ? 'The dump does not show which thread took it'
      : `${threadName(evidence.threads[thread])} took it${isProbable ? inFrame(framesOf(evidence, thread).find(isInterpreted) ?? null) : inPlace(place)}`;
  const location = isProbable ? null : (place?.frame.location ?? null);
  return {
    kind: 'crash',
    rule: 'crash',
    title: isProbable
      ? `The program ended with ${signal}, probably sent from outside.`
      : `The program ended with ${signal}: it aborted, or was sent the signal from outside.`,
    text: `${who}. ${isProbable ? 'That call only waits, so it is unlikely to have aborted. The dump names no sender.' : 'That code is at fault only if the program aborted.'}`,
    evidence: [],
    remedy: remedyFor(crash),
    bytes: null,
    location,
    locationLabel: location && 'where the thread was',
    subject: thread === null ? null : { kind: 'thread', thread },
    deadlock: null,
    threadClaims: thread === null || isProbable ? [] : placed(evidence, [thread], place),
  };
}

export function findCrash(evidence: Evidence): Finding[] {
  return evidence.crashes.map((crash) => {
    if (mayBeSent(crash)) return perhapsSent(evidence, crash);
    const { signal, thread, frame, through } = crash;
    const place = frame === null ? null : evidence.frames[frame];
    const record = thread === null ? null : evidence.threads[thread];
    const isGuess = isCrashGuessed(evidence.stacks, evidence.frames, evidence.threads, crash);
    const caller = callerOfCrash(evidence, crash);
    // An extension's own line says more than the call that led to it.
    const lined = place?.location && place.category !== 'runtime' ? null : caller;
    // A dump as text has no native thread for another to run on.
    const isOnNative = evidence.threads.some(({ kind, crashed }) => crashed && kind === 'native');
    const involved = evidence.threads.flatMap((one, index) =>
      one.crashed && isOnNative
        ? [
            fact(
              `${threadName(one)} ${one.kind === 'native' ? `took ${signal}` : 'was running on it'}.`,
              null,
              { kind: 'thread', thread: index },
            ),
          ]
        : [],
    );
    return {
      kind: 'crash',
      rule: 'crash',
      title: titleOf(crash, place, isGuess, caller),
      text: textOf(crash, record, place, isGuess),
      evidence: [
        ...(frame === null || frame === caller?.index
          ? []
          : [
              fact(`${leadOf(crash, place, isGuess)}${inFrame(place)}.`, place, {
                kind: 'frame',
                frame,
              }),
            ]),
        ...(through === null
          ? []
          : [
              fact(`It went on${inFrame(evidence.frames[through])}.`, evidence.frames[through], {
                kind: 'frame',
                frame: through,
              }),
            ]),
        ...(caller
          ? [fact(`This was ${callerPhrase(caller)}.`, caller.frame, { kind: 'frame', frame: caller.index })]
          : []),
        // Native threads come after Haskell's.
        ...involved.toReversed(),
      ],
      remedy: remedyFor(crash),
      bytes: null,
      location: (lined?.frame ?? place)?.location ?? crash.panicPlace ?? crash.functionPlace,
      locationLabel: lined ? callerLabel(lined) : labelOf(crash, place, isGuess),
      subject: thread === null ? null : { kind: 'thread', thread },
      deadlock: null,
      threadClaims: thread === null ? [] : [{ claim: 'crashed', thread, frame, isGuess }],
    };
  });
}
