// The events other than calls: markers, counters, and the two ends of asynchronous work.
import { FloatList, IntList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import type { SeriesRecord } from '../../models/timeline.ts';
import { type Fields, fieldsOf, numberOf, textOf } from '../common/profile/json.ts';
import { sharedEventName } from '../common/profile/shared-names.ts';

export const MOMENT_KINDS = ['Marker', 'Instant', 'Async begin', 'Async step', 'Async end'] as const;
const [MARKER, INSTANT, ASYNC_BEGIN, ASYNC_STEP, ASYNC_END] = MOMENT_KINDS.keys();
export const COUNTER = MOMENT_KINDS.length;

const KIND_OF_PHASE = new Map<unknown, number>([
  ...['R', 'i', 'I'].map((phase) => [phase, MARKER] as const),
  ...['b', 'S'].map((phase) => [phase, ASYNC_BEGIN] as const),
  ...['n', 'T', 'p'].map((phase) => [phase, ASYNC_STEP] as const),
  ...['e', 'F'].map((phase) => [phase, ASYNC_END] as const),
]);
/** Chrome's own instants come by the thousand, and would bury a page's marks. */
const BROWSER_CATEGORY =
  /devtools\.timeline|disabled-by-default|^(?:cc|gpu|viz|benchmark|renderer|toplevel)\b/;

type SeriesName = Pick<SeriesRecord, 'name' | 'role' | 'unit'> & { process: string; redactedName?: string };

/** The figures of Chrome's `UpdateCounters` event. */
const PAGE_COUNTERS: [field: string, series: Omit<SeriesName, 'process'>][] = [
  ['jsHeapSizeUsed', { name: 'JavaScript heap', role: 'heap-size', unit: 'bytes' }],
  ['nodes', { name: 'DOM nodes', role: 'other', unit: 'count' }],
  ['jsEventListeners', { name: 'Event listeners', role: 'other', unit: 'count' }],
  ['documents', { name: 'Documents', role: 'other', unit: 'count' }],
];

export class Moments {
  readonly time = new FloatList();
  readonly thread = new IntList();
  /** An index into `MOMENT_KINDS`, or `COUNTER`. */
  readonly kind = new IntList();
  /** An index into `series` for a counter, and into `texts` for the rest. */
  readonly subject = new IntList();
  readonly value = new FloatList();
  /** The user's data. */
  readonly texts = new Interner<string, string>();
  readonly series = new Interner<string, SeriesName>();

  static takes({ ph }: Fields): boolean {
    return ph === 'C' || KIND_OF_PHASE.has(ph);
  }

  add(event: Fields, thread: number, time: number): void {
    const name = textOf(event.name);
    const args = fieldsOf(event.args);
    const addPoint = (series: Omit<SeriesName, 'process'>, value: number): void => {
      if (Number.isNaN(value)) return;
      const process = textOf(event.pid);
      const subject = this.series.intern(`${process}\0${series.name}`, () => ({
        ...series,
        process,
        redactedName: sharedEventName(series.name, textOf(event.cat)),
      }));
      this.push(time, thread, COUNTER, subject, value);
    };
    if (event.ph === 'C') {
      for (const [field, value] of Object.entries(args)) {
        const parts = new Set(
          [name, textOf(event.id).replace(/^0x0$/, ''), /^(value|data)$/.test(field) ? '' : field].filter(
            Boolean,
          ),
        );
        addPoint({ name: [...parts].join(' '), role: 'other', unit: 'count' }, numberOf(value));
      }
    } else if (name === 'UpdateCounters') {
      for (const [field, series] of PAGE_COUNTERS) addPoint(series, numberOf(fieldsOf(args.data)[field]));
    } else {
      const message = name === 'TimeStamp' ? textOf(fieldsOf(args.data).message) : '';
      const kind = KIND_OF_PHASE.get(event.ph) ?? INSTANT;
      const isInternal =
        kind === MARKER && event.ph !== 'R' && !message && BROWSER_CATEGORY.test(textOf(event.cat));
      const text = message || name;
      this.push(
        time,
        thread,
        isInternal ? INSTANT : kind,
        this.texts.intern(text, () => text),
        0,
      );
    }
  }

  private push(time: number, thread: number, kind: number, subject: number, value: number): void {
    this.time.push(time);
    this.thread.push(thread);
    this.kind.push(kind);
    this.subject.push(subject);
    this.value.push(value);
  }
}
