// A result's cells lead into the other views, by the names of their columns.
import type { Cell } from '../../shared/exports/formats.ts';
import type { Trace } from '../trace/trace.svelte.ts';

type Follow = (trace: Trace, value: Cell, row: Record<string, Cell>) => Promise<void> | void;

const isHandle = (value: Cell): value is number => Number.isInteger(value) && Number(value) >= 0;

const toObject: Follow = (trace, object) => {
  if (isHandle(object)) trace.inspect({ kind: 'object', object });
};

const toLine: Follow = async (trace, _value, { file, line }) => {
  const [location] = await trace.source.findLines({ file: String(file), line: isHandle(line) ? line : 1 });
  if (location) trace.inspect(null, location);
};

const LINKS = new Map<string, Follow>([
  ['object', toObject],
  ['source', toObject],
  ['target', toObject],
  ['dominator', toObject],
  ['frame', (trace, frame) => (isHandle(frame) ? trace.inspect({ kind: 'frame', frame }) : undefined)],
  ['thread', (trace, thread) => (isHandle(thread) ? trace.goTo({ kind: 'thread', thread }) : undefined)],
  [
    'type',
    async (trace, name) => {
      const [found] = await trace.source.findTypes(String(name));
      if (found) await trace.goTo(found.subject);
    },
  ],
  ['file', toLine],
  [
    'time',
    ({ navigation, info }, time) => {
      navigation.view = info.value?.hasTimeline ? 'timeline' : 'profile';
      navigation.range = { start: Math.max(0, Number(time) - TIME_AROUND), end: Number(time) + TIME_AROUND };
    },
  ],
]);

/** In nanoseconds. */
const TIME_AROUND = 5e6;

export const linkOf = (column: string): Follow | undefined => LINKS.get(column.toLowerCase());

/** Those that only fill the inspector, so that moving through the rows can follow them. */
export const staysInView = (column: string): boolean =>
  !['thread', 'type', 'time'].includes(column.toLowerCase());
