// The kinds of line in a thread dump. Each is matched without its indentation.

const LOG_TIME = /^(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d+ +/;
/** Who wrote a line, as logcat's `threadtime`, `time` and `brief` formats and Android Studio say it. */
const LOG_SOURCE =
  /^(?:(?:\w+ +){2,3}[VDIWEF] [^:]{0,100}:|(?:\d+-\d+\/\S+ )?[VDIWEF]\/[^:]{0,100}:|\d+-\d+ +\S+ +\S+ +[VDIWEF] )/;

/** `source` is null outside a log. */
export function splitLogLine(text: string): { line: string; source: string | null } {
  const untimed = text.trim().replace(LOG_TIME, '');
  const source = LOG_SOURCE.exec(`${untimed} `)?.[0] ?? null;
  return { line: untimed.slice(source?.length).trim(), source };
}

export const PROCESS_START = /^----- pid (\d+) at (.*?) -----/;
export const PROCESS_END = /^----- (?:end \d+|Waiting Channels)/;
export const COMMAND = /^Cmd line: (\S+)/;
/** `"main" prio=5 tid=1 Blocked`, `"x" prio=5 (not attached)`, or debuggerd's `"x" sysTid=7`. */
export const THREAD = /^"(.*)" +((?:daemon +)?(?:prio|tid|sysTid)=\d.*)$/;
export const THREAD_NUMBER = /\btid=(\d+)(?: +(\w+))?/;
export const KERNEL_ID = /\bsysTid=(\d+)/;
export const JAVA_FRAME = /^at ([^\s(]+) ?\(([^()]*)\)$/;
/** The address, then the module and symbol. */
export const NATIVE_FRAME = /^(?:native: +)?#\d+ +pc +(?:0x)?([0-9a-f]{1,16}) +(\S.*)$/;
export const LOCK = /^- (locked|waiting to lock|waiting on|sleeping on) (.*)$/;
export const LOCK_OBJECT = /^<(0x[0-9a-f]+)> \(a ([^)]*)\)/;
export const LOCK_HOLDER = /\bheld by (?:thread |threadid=|tid=)(\d+)/;
/** Other things that ART and debuggerd say among a thread's lines. */
export const ASIDE = /^(?:[(-] ?[a-z]|kernel:|native:|NOTE:|\.\.\. |DumpLatencyMs)/;
