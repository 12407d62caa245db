// The kinds of line in a thread dump. Each is matched without its indentation.
import { stripVTControlCharacters } from 'node:util';

const LOG_TIME = /^(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d+ +/;
/** Who wrote a line, as logcat's `threadtime`, `time` and `brief` formats and Android Studio say it. */
const LOG_SOURCE =
  /^(?:(?:\w+ +){2,3}[VDIWEF] [^:]{0,100}:|(?:\d+-\d+\/\S+ )?[VDIWEF]\/[^:]{0,100}:|\d+-\d+ +\S+ +\S+ +[VDIWEF] )/;

/** `source` is null outside a log. A log may be in colour, and a web page's text has no-break spaces. */
export function splitLogLine(text: string): { line: string; source: string | null } {
  const untimed = stripVTControlCharacters(text).trim().replaceAll('\u00a0', ' ').replace(LOG_TIME, '');
  const source = LOG_SOURCE.exec(`${untimed} `)?.[0] ?? null;
  return { line: untimed.slice(source?.length).trim(), source };
}

export const PROCESS_START = /^----- pid (\d+) at (.*?) -----/;
export const PROCESS_END = /^----- (?:end \d+|Waiting Channels)/;
export const COMMAND = /^Cmd line: (\S+)/;
/** `"main" prio=5 tid=1 Blocked`, `"x" prio=5 (not attached)`, or debuggerd's `"x" sysTid=7`. */
export const THREAD = /^"(.*)" +((?:daemon +)?(?:prio|tid|sysTid)=\d.*)$/;
/** And its state. The Play Console writes one with a space, and a copy of its page runs a badge into it. */
export const THREAD_NUMBER = /\btid=(\d+)(?: +(Timed Waiting|\w+?(?=Main thread|\b)))?/;
export const KERNEL_ID = /\bsysTid=(\d+)/;
/** A place may have brackets of its own, as Dalvik's `(null):-1` does. ART marks fast native methods with `!`. */
export const JAVA_FRAME = /^at ([^\s(!]+)!? ?\((.*)\)$/;
/** The address, then the module and symbol. */
export const NATIVE_FRAME = /^(?:native: +)?#\d+ +pc +(?:0x)?([0-9a-f]{1,16}) +(\S.*)$/;
export const LOCK = /^- (locked|waiting to lock|waiting on|sleeping on) (.*)$/;
/** Dalvik may leave out the class. */
export const LOCK_OBJECT = /^<(?:@addr=)?(0x[0-9a-f]+)>(?: \(a ([^)]*)\))?/;
export const LOCK_HOLDER = /\bheld by (?:thread |threadid=|tid=)(\d+)/;
/** Other things that ART and debuggerd say among a thread's lines. */
export const ASIDE = /^(?:[(-] ?[a-z]|kernel:|native:|NOTE:|\.\.\. |DumpLatencyMs)/;

/** How bug reports, logs and ANR reports start. Their threads may come much later. */
const WRAPPER =
  /^(?:== dumpstate: |-+ beginning of |DALVIK THREADS|------ VM TRACES|ANR in |Subject: .*(?:ANR|[Tt]imed out|Intent|executing service|ContentProvider))/;

export function isThreadDump(head: Buffer): boolean {
  return head
    .toString()
    .split(/[\r\n]/)
    .map(splitLogLine)
    .some(
      ({ line, source }) =>
        source !== null || [WRAPPER, PROCESS_START, THREAD].some((kind) => kind.test(line)),
    );
}
