// The text of jstack, `jcmd Thread.print`, `kill -3` and `jcmd Thread.dump_to_file`.
import type { Dialect, Dump, FramePool } from '../dump.ts';
import { DeadlockReport } from './deadlock-report.ts';
import { JAVA_FRAME } from './frames.ts';
import { type HotSpotDump, hotSpotDump, type HotSpotThread } from './hotspot-threads.ts';
import { lockOf } from './locks.ts';

/** Java 8 gives HotSpot's own version, such as `25.472-b08`, which would mislead. */
const START = /^Full thread dump (?:.*\((\d+(?:\.\d+)*)(?![\d.]|-b\d))?/;
const END = /^JNI global ref/;
const REPORT = /^Found (?:one Java-level deadlock|\d+ deadlocks?\.)/;
/** The JVM's own threads have no priority of Java's. */
const HEADING =
  /^"(.*)" +(?! )(?:#(\d+) )?(?:\[\d+\] )?(?:daemon )?(prio=)?[^"]*\btid=0x[\da-f]+(?: nid=(\w+))?/;
const STATE = /^java\.lang\.Thread\.State: (\w+)/;
const CARRIER = /^Carrying virtual thread #/;
const MOUNTED = /^Mounted virtual thread (?:"(.*)" )?#(\d+)/;
const OWNED = /^- <(0x[\da-f]+)>/;

const FILE_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;
const FILE_VERSION = /^(\d+(?:\.\d+)*)(?:[-+]\S*)?$/;
const FILE_HEADING = /^#(\d+) "(.*)"(?: virtual)?(?: ([A-Z_]+) \S+)?$/;
/** Java 21 writes no `at` there. */
const BARE_FRAME = /^[^\s(.]+\.[^\s(]+\((?:[^\s():]+(?::\d+)?|Native Method|Unknown Source)\)$/;

interface OpenDump extends HotSpotDump {
  /** It has its first line, so it should have its last. */
  isHeaded: boolean;
  hasEnded: boolean;
  numbers: Set<string | null>;
  report: DeadlockReport;
}

function finish(open: OpenDump, pool: FramePool): Dump {
  const { threads, report } = open;
  const last = threads.at(-1);
  // The JVM's own threads come last.
  if (last && open.isHeaded && !open.hasEnded && !last.isInternal) last.isCut = true;
  report.nameHolders(threads);
  const dump = hotSpotDump(open, pool);
  return { ...dump, warnings: [...dump.warnings, ...report.warnings(dump)] };
}

function addLine(thread: HotSpotThread, line: string, tool: HotSpotDump['tool']): void {
  const lock = lockOf(line);
  const owned = OWNED.exec(line)?.[1];
  if (lock) thread.frames.at(-1)?.locks.push(lock);
  else if (JAVA_FRAME.test(line)) thread.frames.push({ line, locks: [] });
  else if (tool === 'dump_to_file' && BARE_FRAME.test(line))
    thread.frames.push({ line: `at ${line}`, locks: [] });
  else if (line === 'Locked ownable synchronizers:') thread.owned = [];
  else if (owned) thread.owned?.push(owned);
  else if (CARRIER.test(line)) thread.isCarrier = true;
  else thread.state ??= STATE.exec(line)?.[1] ?? null;
}

/** An exception that is logged meanwhile has frames too. */
const EXCEPTION = /^(?:Exception in thread "|Caused by: |(?:[a-z]\w*\.)+[\w$]*(?:Exception|Error)(?::|$))/;

export const readHotSpot: Dialect = (begin, pool) => {
  let dump: OpenDump | null = null;
  let thread: HotSpotThread | null = null;
  let previous = '';
  let fileVersion: string | null = null;
  const start = (tool: HotSpotDump['tool'], version: string | null, isHeaded = false): OpenDump => {
    const report = new DeadlockReport();
    const open: OpenDump = {
      tool,
      version,
      isHeaded,
      hasEnded: false,
      threads: [],
      numbers: new Set(),
      report,
    };
    begin(() => finish(open, pool));
    thread = null;
    return open;
  };
  const add = (tool: HotSpotDump['tool'], next: HotSpotThread): void => {
    const key = `${next.number} ${next.isInternal}`;
    if (dump?.tool !== tool || dump.hasEnded || dump.numbers.has(key))
      dump = start(tool, tool === 'jstack' ? null : fileVersion);
    dump.numbers.add(key);
    dump.threads.push((thread = next));
  };
  return (line) => {
    const [first, heading, listed] = [START.exec(line), HEADING.exec(line), FILE_HEADING.exec(line)];
    const mounted = MOUNTED.exec(line);
    if (FILE_TIME.test(previous)) fileVersion = FILE_VERSION.exec(line)?.[1] ?? null;
    previous = line;
    if (first) dump = start('jstack', first.at(1) ?? null, true);
    else if (heading) {
      const [, name, id, priority, kernelId] = heading as (string | undefined)[];
      const number = id ?? (Number(kernelId) > 0 ? String(Number(kernelId)) : null);
      // Before Java 8 they have one, but no address of a stack.
      const isInternal = id === undefined && (!priority || !line.endsWith(']'));
      add('jstack', { name: name ?? '', number, state: null, frames: [], isInternal });
    } else if (listed)
      add('dump_to_file', { name: listed[2], number: listed[1], state: listed.at(3) ?? null, frames: [] });
    else if (mounted)
      add('jstack', { name: mounted.at(1) ?? '', number: mounted[2], state: null, frames: [] });
    else if (dump && (END.test(line) || REPORT.test(line))) [dump.hasEnded, thread] = [true, null];
    else if (dump?.hasEnded) dump.report.add(line);
    else if (EXCEPTION.test(line)) thread = null;
    else if (dump && thread) addLine(thread, line, dump.tool);
  };
};
