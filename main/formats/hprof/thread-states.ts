// What `Thread.getState` would say of a thread's object.
import type { ThreadRecord } from '../../models/stacks.ts';
import type { Classes } from './classes.ts';
import { VIRTUAL_THREAD } from './names.ts';
import { INT } from './sub-records.ts';
import type { Values } from './values.ts';

/** JVMTI's. */
const BIT = {
  blocked: 0x400,
  sleeping: 0x40,
  timed: 0x20,
  parked: 0x200,
  waiting: 0x10,
  runnable: 0x4,
  finished: 0x2,
};

/** The first whose bit is set applies. */
const STATES: [bit: number, state: string, text: string][] = [
  [BIT.blocked, 'BLOCKED', 'waiting for a monitor'],
  [BIT.sleeping, 'TIMED_WAITING', 'sleeping'],
  [BIT.timed, 'TIMED_WAITING', 'waiting with a timeout'],
  [BIT.parked, 'WAITING', 'parked'],
  [BIT.waiting, 'WAITING', 'waiting to be notified'],
  [BIT.runnable, 'RUNNABLE', 'runnable'],
  [BIT.finished, 'TERMINATED', 'finished'],
];

/** By the names of a virtual thread's states. One that is only on its way to a wait is still runnable. */
const VIRTUAL_STATES: [bit: number, names: RegExp][] = [
  [BIT.blocked, /^BLOCK(?:ED|ING)$/],
  [BIT.timed, /^TIMED_(?:PARKED|PINNED|WAIT)$/],
  [BIT.parked, /^(?:PARKED|PINNED)$/],
  [BIT.waiting, /^WAIT$/],
  [
    BIT.runnable,
    /^(?:STARTED|RUNNABLE|RUNNING|UNPARKED|UNBLOCKED|YIELD(?:ED|ING)|(?:TIMED_)?(?:PARK|WAIT)ING)$/,
  ],
  [BIT.finished, /^TERMINATED$/],
];

/** Their numbers differ even between updates of one release, so they are taken from the dump. */
function virtualConstants(values: Values, classes: Classes): Map<string, number> {
  const statics = classes.all.find(({ name }) => name === VIRTUAL_THREAD)?.dump.statics ?? [];
  return new Map(
    statics
      .filter(({ type }) => type === INT)
      .map(({ nameId, offset }) => [classes.nameOf(nameId), Number(values.primitive(INT, offset))]),
  );
}

export type StateReader = (thread: number) => Pick<ThreadRecord, 'state' | 'stateText'>;

export function stateReader(values: Values, classes: Classes): StateReader {
  const constants = virtualConstants(values, classes);
  const bitOfState = new Map(
    VIRTUAL_STATES.flatMap(([bit, names]) =>
      [...constants].filter(([name]) => names.test(name)).map(([, state]) => [state, bit]),
    ),
  );
  // Java 19 moved it.
  const platformStatus = (thread: number): number | null =>
    values.number(thread, 'threadStatus') ??
    values.number(values.reference(thread, 'holder'), 'threadStatus');
  const virtualStatus = (thread: number): number | null => {
    if (values.field(thread, 'state')?.declarer !== VIRTUAL_THREAD) return null;
    const state = (values.number(thread, 'state') ?? 0) & ~(constants.get('SUSPENDED') ?? 0);
    // One that waits without leaving its carrier counts as running, and the carrier has its status.
    const carried =
      state === constants.get('RUNNING') ? platformStatus(values.reference(thread, 'carrierThread')) : null;
    return carried ?? bitOfState.get(state) ?? null;
  };
  return (thread) => {
    const status = platformStatus(thread) ?? virtualStatus(thread) ?? 0;
    const [, state = 'UNKNOWN', stateText = 'in no recorded state'] =
      STATES.find(([bit]) => (status & bit) !== 0) ?? [];
    return { state, stateText };
  };
}
