// The kinds of line in Android's thread dumps. Each is matched without its indentation.
import { plainText } from '../log-lines.ts';

const LOG_TIME = /^(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d+ +/;
/** Who wrote a line, as logcat's `threadtime`, `time` and `brief` formats and Android Studio say it. */
const LOG_SOURCE =
  /^(?:(?:\w+ +){2,3}[VDIWEF] [^:]{0,100}:|(?:\d+-\d+\/\S+ )?[VDIWEF]\/[^:]{0,100}:|\d+-\d+ +\S+ +\S+ +[VDIWEF] )/;

/** `source` is null outside a log. */
export function splitLogLine(text: string): { line: string; source: string | null } {
  const untimed = plainText(text).trim().replace(LOG_TIME, '');
  const source = LOG_SOURCE.exec(`${untimed} `)?.[0] ?? null;
  return { line: untimed.slice(source?.length).trim(), source };
}

export const PROCESS_START = /^----- pid (\d+) at (.*?) -----/;
export const PROCESS_END = /^----- (?:end \d+|Waiting Channels)/;
export const COMMAND = /^Cmd line: (\S+)/;
/** `"main" prio=5 tid=1 Blocked`, `"x" prio=5 (not attached)`, or debuggerd's `"x" sysTid=7`. */
export const THREAD = /^"(.*)" +((?:daemon +)?(?:prio|tid|sysTid)=\d(?!.* nid=).*)$/;
/** And its state. The Play Console writes one with a space, and a copy of its page runs a badge into it. */
export const THREAD_NUMBER = /\btid=(\d+)(?: +(Timed Waiting|\w+?(?=Main thread|\b)))?/;
export const KERNEL_ID = /\bsysTid=(\d+)/;
/** Other things that ART and debuggerd say among a thread's lines. */
export const ASIDE = /^(?:[(-] ?[a-z]|kernel:|native:|NOTE:|\.\.\. |DumpLatencyMs)/;

/** How bug reports, logs and ANR reports start. Their threads may come much later. */
const WRAPPER =
  /^(?:== dumpstate: |-+ beginning of |DALVIK THREADS|------ VM TRACES|ANR in |Subject: .*(?:ANR|[Tt]imed out|Intent|executing service|ContentProvider))/;

const headLines = (head: Buffer): ReturnType<typeof splitLogLine>[] =>
  head
    .toString()
    .split(/[\r\n]/)
    .map(splitLogLine);

export const isPlainlyAndroid = (head: Buffer): boolean =>
  headLines(head).some(({ line }) => [WRAPPER, PROCESS_START, THREAD].some((kind) => kind.test(line)));

/** Or it is logcat's output, in which a dump may come later. */
export const isAndroid = (head: Buffer): boolean =>
  isPlainlyAndroid(head) || headLines(head).some(({ source }) => source !== null);
