import { wholeLine } from '../../../shared/source.ts';
import { IntList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import { type FrameRecord, StackBuilder, type ThreadRecord, type Stacks } from '../../models/stacks.ts';
import { lineageOf, slotsOf } from './classes.ts';
import { classWithId, type Dump } from './dump.ts';
import { NO_OBJECT } from './id-index.ts';
import { isPlatform, packageOf, shortName, sourceName } from './names.ts';
import type { Records } from './records.ts';
import { ObjectRecord, THREAD_ROOT } from './sub-records.ts';
import { SMALL_WINDOW_BYTES, Values } from './values.ts';

const MAX_NAME_LENGTH = 200;
const NATIVE_LINE = -3;

/** The first whose bit is set in `threadStatus` applies. The bits are JVMTI's. */
const STATES: [bit: number, state: string, text: string][] = [
  [0x400, 'BLOCKED', 'waiting for a monitor'],
  [0x40, 'TIMED_WAITING', 'sleeping'],
  [0x20, 'TIMED_WAITING', 'waiting with a timeout'],
  [0x200, 'WAITING', 'parked'],
  [0x10, 'WAITING', 'waiting to be notified'],
  [0x4, 'RUNNABLE', 'runnable'],
  [0x2, 'TERMINATED', 'finished'],
];

export interface JavaThread {
  serial: number;
  /** `NO_OBJECT` if the dump lacks it. */
  object: number;
  /** Indexes of frames, innermost first. */
  frames: IntList;
  record: ThreadRecord;
}

export interface JavaThreads {
  threads: JavaThread[];
  frames: FrameRecord[];
  stacks: Stacks;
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
  return new Values({
    window,
    positionOf: (object) => dump.positions[object],
    slotsOf(instance) {
      record.read(window, dump.positions[instance]);
      const own = classWithId(dump, window.id(record.classIdIndex));
      return slotsOf(lineageOf(own), window.idSize, dump.classes.nameOf);
    },
    follow: (_object, _label, offset) => dump.index.find(window.idAt(offset)),
  });
}

function describe(
  values: Values,
  object: number,
  serial: number,
): Pick<ThreadRecord, 'id' | 'label' | 'state' | 'stateText'> {
  const name = values.characters(values.reference(object, 'name'));
  // Java 19 moved it.
  const status =
    values.number(object, 'threadStatus') ??
    values.number(values.reference(object, 'holder'), 'threadStatus');
  const [, state = 'UNKNOWN', stateText = 'in no recorded state'] =
    STATES.find(([bit]) => ((status ?? 0) & bit) !== 0) ?? [];
  return {
    id: String(values.number(object, 'tid') ?? serial),
    label: (name && values.text(name, MAX_NAME_LENGTH)) || null,
    state,
    stateText,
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

export function readThreads(dump: Dump): JavaThreads {
  const { records } = dump;
  const window = dump.window.sibling(SMALL_WINDOW_BYTES);
  const values = valuesOf(dump);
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
      ...describe(values, object, serial),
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
  return { threads, frames: frameTable.values, stacks: stacks.build() };
}
