// Which frame a crash is blamed on.
import type { CrashCause } from '../../../../../shared/contract.ts';
import { rangeAt } from '../../../../target/module.ts';
import type { Scene, SceneFrame } from './scene.ts';

/** Source that is further out, such as an event loop's, has little to do with an abort. */
const MAX_FRAMES_TO_SOURCE = 12;

/** Libraries whose functions log a fatal error under names that do not say so. */
const LOGGING =
  /^(?:google::(?:LogMessage|logging_fail)|absl::(?:\w+::)?(?:raw_)?log(?:ging)?_internal::|logging::(?:Log|Check)|folly::(?:Log|detail::safe_assert)|VMError::|QMessageLogger::|qt_message|g_log(?:v|_|$)|report_(?:vm_error|should_not|java_out_of)|(?:barf|ExceptionalCondition)$)/;
/** Over a name's words: `log_fatal` and `assert_failed`, but not `abort_order`. */
const FATAL_WORDS =
  /(?:^| )(?:fatalf?|panicf?|abort|die|assert(?:ion)?|unreachable|check fail(?:ed|ure)?)(?: (?:error|err|fail(?:ed|ure)?|message|msg|log|handler|impl|internal|exit|with|info|expr|errno|fn|func))*$/;

export function isFatalHelper(name: string): boolean {
  const words = name
    .replace(/<.*/, '')
    .replace(/^.*::/, '')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return LOGGING.test(name) || FATAL_WORDS.test(words?.join(' ') ?? '');
}

const isOwn = ({ category, module }: SceneFrame): boolean => category !== 'runtime' && module !== null;

export interface Blame {
  frame: SceneFrame | undefined;
  /** The outermost of the program's or a library's frames that were passed over. */
  through?: SceneFrame;
}

const CHECKS_GUARD = /^(?:__GI_)?__stack_chk_fail(?:_local)?$/;

/** The function whose guard failed. No frame outside it will do, since its return address may be overwritten. */
function guardedFrame(frames: SceneFrame[]): SceneFrame | undefined {
  const check = frames.findIndex(
    ({ name }, at) => CHECKS_GUARD.test(name) && !CHECKS_GUARD.test(frames.at(at + 1)?.name ?? ''),
  );
  const caller = check < 0 ? frames.find(isOwn) : frames.at(check + 1);
  // Inlined calls share their host's guard.
  const sharing = frames.filter(({ stack }) => stack === caller?.stack);
  return sharing.findLast(isOwn) ?? sharing.at(-1);
}

/** An abort is blamed on the program's own source, and a fault on the code that ran into it. */
export function blame({ frames, signal, target }: Scene, cause: CrashCause, reporting: number): Blame {
  const [innermost] = frames;
  if (innermost?.module === null && rangeAt(target.generatedCode, Number(innermost.address)))
    return { frame: innermost };
  if (cause === 'stack-smashing') return { frame: guardedFrame(frames) ?? innermost };
  const outer = frames.slice(reporting);
  const own = outer.filter(isOwn);
  if (own.length === 0) return { frame: innermost };
  const isDeliberate = cause === 'abort' || cause === 'trap' || cause === 'illegal-instruction';
  const first =
    own[
      isDeliberate
        ? Math.max(
            0,
            own.findIndex(({ name }) => !isFatalHelper(name)),
          )
        : 0
    ];
  const start = outer.indexOf(first);
  const near = outer.slice(start, start + (signal.signal === 'SIGABRT' ? MAX_FRAMES_TO_SOURCE : 1));
  const frame = near.find((one) => isOwn(one) && one.location !== null) ?? first;
  return { frame, through: own[own.indexOf(frame) - 1] };
}
