import { plural } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { wholeLine } from '../../../shared/source/location.ts';
import { IntList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import {
  type FrameRecord,
  NO_STACK,
  StackBuilder,
  type ThreadRecord,
  type Stacks,
} from '../../models/stacks.ts';
import type { WaitRecord } from '../../models/waits.ts';
import { type JavaClass, lineageOf, type Slot, slotsOf } from './classes.ts';
import { classWithId, type Dump } from './dump.ts';
import { NO_OBJECT } from './id-index.ts';
import { readLockWaits } from './lock-waits.ts';
import { isPlatform, packageOf, shortName, sourceName } from './names.ts';
import type { Records } from './records.ts';
import { ObjectRecord, THREAD_ROOT } from './sub-records.ts';
import { type StateReader, stateReader } from './thread-states.ts';
import { SMALL_WINDOW_BYTES, Values } from './values.ts';

const MAX_NAME_LENGTH = 200;
const NATIVE_LINE = -3;

export interface JavaThread {
  serial: number;
  /** `NO_OBJECT` if the dump lacks it. */
  object: number;
  /** Indexes of frames, innermost first. */
  frames: IntList;
  record: ThreadRecord;
}

export interface JavaThreads {
  /** Those that are roots. */
  threads: JavaThread[];
  /** Of all threads. */
  records: ThreadRecord[];
  frames: FrameRecord[];
  stacks: Stacks;
  /** By the dump's numbers for objects. */
  waits: WaitRecord[];
  warnings: Problem[];
}

function frameRecord({ frames, names, serialNameIds }: Records, id: number): FrameRecord {
  const { methodNameId = -1, fileNameId = -1, classSerial = -1, line = 0 } = frames.get(id) ?? {};
  const owner = sourceName(names.get(serialNameIds.get(classSerial) ?? -1) ?? '(unknown class)');
  const method = names.get(methodNameId) ?? '(unknown)';
  const [module, fileName] = [packageOf(owner), names.get(fileNameId)];
  const file = module === null ? fileName : `${module.replaceAll('.', '/')}/${fileName}`;
  return {
    kind: 'java',
    name: `${shortName(owner)}.${method}`,
    fullName: `${owner}.${method}`,
    function: `${owner}.${method}`,
    category: isPlatform(owner) ? 'runtime' : 'frame',
    module,
    location: fileName && file && line > 0 ? { ...wholeLine(file, line), span: String(line) } : null,
    approximate: false,
    address: null,
    type: line === NATIVE_LINE ? 'native method' : null,
    method: 'symbol',
    inlined: false,
  };
}

function valuesOf(dump: Dump): Values {
  const window = dump.window.sibling(SMALL_WINDOW_BYTES);
  const record = new ObjectRecord();
  const slots = new Map<JavaClass, Slot[]>();
  return new Values({
    window,
    positionOf: (object) => dump.positions[object],
    slotsOf(instance) {
      record.read(window, dump.positions[instance]);
      const own = classWithId(dump, window.id(record.classIdIndex));
      const known = slots.get(own) ?? slotsOf(lineageOf(own), window.idSize, dump.classes.nameOf);
      slots.set(own, known);
      return known;
    },
    follow: (_object, _label, offset) => dump.index.find(window.idAt(offset)),
  });
}

function identify(values: Values, object: number, serial: number): Pick<ThreadRecord, 'id' | 'label'> {
  const name = values.characters(values.reference(object, 'name'));
  return {
    id: String(values.number(object, 'tid') ?? serial),
    label: (name && values.text(name, MAX_NAME_LENGTH)) || null,
  };
}

/** By the serial of each thread. Stack traces come early in a file, so they outlast roots that were cut off. */
function findThreads({
  roots,
  records,
  index,
  broken,
}: Dump): Map<number, { object: number; trace: number }> {
  const found = new Map<number, { object: number; trace: number }>();
  for (const [trace, { threadSerial }] of broken ? records.traces : []) {
    if (threadSerial !== 0) found.set(threadSerial, { object: NO_OBJECT, trace });
  }
  roots.id.forEach((id, root) => {
    if (roots.tag.values[root] !== THREAD_ROOT) return;
    const trace = roots.detail.values[root] >>> 0;
    found.set(roots.threadSerial.values[root] >>> 0, { object: index.find(id), trace });
  });
  return found;
}

/** The live virtual threads that have no root, and so no stack. */
function unlistedThreads(
  dump: Dump,
  listed: JavaThread[],
  values: Values,
  stateOf: StateReader,
): ThreadRecord[] {
  const known = new Set(listed.map(({ object }) => object));
  return [...dump.virtualThreads].flatMap((object) => {
    const state = known.has(object) ? null : stateOf(object);
    if (!state || state.state === 'UNKNOWN' || state.state === 'TERMINATED') return [];
    const record: ThreadRecord = {
      kind: 'java',
      ...identify(values, object, object),
      ...state,
      crashed: false,
      end: 'not-recorded',
      cutReason: 'the dump has no stack for this virtual thread',
      depth: 0,
      stack: NO_STACK,
      address: dump.ids[object],
      idle: false,
    };
    return [record];
  });
}

export function readThreads(dump: Dump): JavaThreads {
  const { records } = dump;
  const window = dump.window.sibling(SMALL_WINDOW_BYTES);
  const values = valuesOf(dump);
  const stateOf = stateReader(values, dump.classes);
  // HotSpot gives equal frames different ids.
  const frameTable = new Interner<string, FrameRecord>();
  const stacks = new StackBuilder();
  const threads = Array.from(findThreads(dump), ([serial, { object, trace }]): JavaThread => {
    const frames = new IntList();
    const { start = 0, end = 0 } = records.traces.get(trace) ?? {};
    for (let offset = start; offset < end; offset += window.idSize) {
      const id = window.idAt(offset);
      frames.push(frameTable.intern(JSON.stringify(records.frames.get(id)), () => frameRecord(records, id)));
    }
    const record: ThreadRecord = {
      kind: 'java',
      ...identify(values, object, serial),
      ...stateOf(object),
      crashed: false,
      end: 'complete',
      cutReason: null,
      depth: frames.length,
      stack: stacks.intern(frames),
      address: object === NO_OBJECT ? 0 : dump.ids[object],
      idle: frames.toColumn().every((frame) => frameTable.values[frame].category === 'runtime'),
    };
    return { serial, object, frames, record };
  });
  const unlisted = unlistedThreads(dump, threads, values, stateOf);
  const message = `The dump has no stacks for ${plural(unlisted.length, 'virtual thread')} (Java 21 writes none). Objects that only their calls hold may be missing. \`jcmd PID Thread.dump_to_file\` gives the stacks.`;
  return {
    threads,
    records: threads.map(({ record }) => record).concat(unlisted),
    frames: frameTable.values,
    stacks: stacks.build(),
    waits: readLockWaits(
      values,
      stateOf,
      threads
        .map(({ object }) => object)
        .filter((object) => object !== NO_OBJECT && object < dump.firstClass),
    ),
    warnings: unlisted.length > 0 && !dump.broken ? [{ message }] : [],
  };
}
