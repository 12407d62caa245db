// `jcmd PID Thread.dump_to_file -format=json`.
import type { ByteSource } from '../../../io/input-file.ts';
import type { Scanner } from '../../../io/json-scanner.ts';
import { fieldsOf, listOf, numberOf, scanDocument, textOf } from '../../common/profile/json.ts';
import { type Dump, FramePool } from '../dump.ts';
import { JAVA_FRAME } from './frames.ts';
import { type HotSpotDump, hotSpotDump, type HotSpotThread } from './hotspot-threads.ts';
import { lockOf } from './locks.ts';

function threadOf(value: unknown): HotSpotThread {
  const { tid, name, state, stack, blockedOn, waitingOn, parkBlocker, monitorsOwned } = fieldsOf(value);
  const frames: HotSpotThread['frames'] = listOf(stack).map((call) => ({
    line: `at ${textOf(call)}`,
    locks: [],
  }));
  const addLock = (depth: number, verb: string, object: unknown, owner: unknown = null): void => {
    const lock = typeof object === 'string' ? lockOf(`- ${verb} <${object}>`) : null;
    if (lock) frames.at(depth)?.locks.push({ ...lock, holder: textOf(owner) || null });
  };
  for (const { depth, locks } of listOf(monitorsOwned).map(fieldsOf))
    for (const object of listOf(locks)) addLock(numberOf(depth, -1), 'locked', object);
  addLock(0, 'waiting to lock', blockedOn);
  addLock(0, 'waiting on', waitingOn);
  addLock(0, 'parking to wait for', fieldsOf(parkBlocker).object, fieldsOf(parkBlocker).owner);
  return {
    name: textOf(name),
    number: /^\d+$/.exec(textOf(tid))?.[0] ?? null,
    state: textOf(state) || null,
    frames: frames.filter(({ line }) => JAVA_FRAME.test(line)),
  };
}

/** Reads the members of an object that `readers` has, and passes over the rest. */
function readMembers(scanner: Scanner, readers: Record<string, () => void>): void {
  for (const key of scanner.keys())
    if (typeof key === 'string' && Object.hasOwn(readers, key)) readers[key]();
    else scanner.skipValue();
}

export function readHotSpotJson(file: ByteSource): Dump {
  const found: HotSpotDump = { tool: 'dump_to_file', version: null, threads: [] };
  const warning = scanDocument(file, (scanner) => {
    const threads = (): void => scanner.elements((thread) => found.threads.push(threadOf(thread)));
    const threadContainers = (): void => scanner.items().forEach(() => readMembers(scanner, { threads }));
    const runtimeVersion = (): void => {
      found.version = /^\d+(?:\.\d+)*/.exec(textOf(scanner.smallValue()))?.[0] ?? null;
    };
    readMembers(scanner, { threadDump: () => readMembers(scanner, { runtimeVersion, threadContainers }) });
  });
  const dump = hotSpotDump(found, new FramePool());
  return { ...dump, warnings: [warning ?? false, ...dump.warnings] };
}
