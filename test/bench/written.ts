// Inputs of any size in the formats that are simple to write, so that their answers are known.
import { eventsOf, METHODS, regular } from '../main/formats/art-trace/write.ts';

const FUNCTIONS = 500;

const times = <Item>(count: number, item: (index: number) => Item) =>
  Array.from({ length: count }, (_, at) => item(at));
const lines = (count: number, line: (index: number) => string) => times(count, line).join('\n') + '\n';
const nameOf = (number: number) => `work${number % FUNCTIONS}`;

/** Outermost first. The inner frames change most often. */
const stackOf = (at: number) =>
  [0, at >> 12, at >> 8, at >> 4, at >> 1, at * 7].map((number) => number % FUNCTIONS);

/** A root, and `count` leaves in groups of 100. */
const tree = <Node>(count: number, node: (name: number, children: Node[]) => Node) =>
  node(
    0,
    times(count / 100, (group) =>
      node(
        group,
        times(100, (at) => node(group + at, [])),
      ),
    ),
  );

export const collapsed = (count: number) => lines(count, (at) => `${stackOf(at).map(nameOf).join(';')} 1`);

export const perfScript = (count: number) =>
  lines(count, (at) => {
    const frames = stackOf(at).map((number) => `\t${1000 + number} ${nameOf(number)}+0x1 (/opt/app)\n`);
    return `app 7 ${(1 + at / 1000).toFixed(6)}: 1 cycles:u: \n${frames.reverse().join('')}`;
  });

export const speedscope = (count: number) =>
  JSON.stringify({
    $schema: 'https://www.speedscope.app/file-format-schema.json',
    shared: { frames: times(FUNCTIONS, (at) => ({ name: nameOf(at) })) },
    profiles: [
      {
        type: 'sampled',
        name: 'main',
        unit: 'none',
        startValue: 0,
        endValue: count,
        samples: times(count, stackOf),
        weights: times(count, () => 1),
      },
    ],
  });

/** Spans of a microsecond. */
export const traceEvents = (count: number) =>
  JSON.stringify({
    traceEvents: times(count, (at) => ({ ph: 'X', pid: 1, tid: 1, ts: at, dur: 1, name: nameOf(at) })),
  });

export function heapProfile(count: number) {
  let id = 0;
  const head = tree<object>(count, (name, children) => ({
    callFrame: { functionName: nameOf(name), scriptId: '1', url: 'app.js', lineNumber: 0, columnNumber: 0 },
    selfSize: children.length === 0 ? 1 : 0,
    id: ++id,
    children,
  }));
  return JSON.stringify({ head, samples: [] });
}

/** Ticks of a microsecond. */
export const ghcProf = (count: number) =>
  JSON.stringify({
    program: 'app',
    arguments: [],
    rts_arguments: ['-pj'],
    total_ticks: count,
    tick_interval: 1,
    total_alloc: 0,
    cost_centres: times(FUNCTIONS, (id) => ({
      id,
      label: nameOf(id),
      module: 'Main',
      src_loc: 'Main.hs:1:1',
      is_caf: false,
    })),
    profile: tree<object>(count, (name, children) => ({
      id: name % FUNCTIONS,
      entries: 1,
      alloc: 0,
      ticks: children.length === 0 ? 1 : 0,
      children,
    })),
  });

/** Calls of a microsecond. */
export const artTrace = (count: number) =>
  regular(eventsOf(times(2 * count, (at) => (at % 2 ? [1, -1, 1, 0] : [1, at % METHODS.length, 0, 0]))), 2);

export const BANDS = 20;

/** `count` is of censuses. */
export const hp = (count: number) =>
  'JOB "app"\nDATE "Sat Jan  1 00:00 2000"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n' +
  lines(
    count,
    (at) =>
      `BEGIN_SAMPLE ${at + 1}.0\n${lines(BANDS, (band) => `${nameOf(band)}\t${at + 1}`)}END_SAMPLE ${at + 1}.0`,
  );

/** `count` is of threads. */
export const anr = (count: number) =>
  `----- pid 7 at 2000-01-01 00:00:00 -----\nCmd line: app\n\nDALVIK THREADS (${count}):\n` +
  lines(
    count,
    (at) =>
      `"${nameOf(at)}" prio=5 tid=${at + 1} Runnable\n${stackOf(at)
        .map((number) => `  at app.Main.${nameOf(number)}(Main.java:1)\n`)
        .join('')}`,
  ) +
  '----- end 7 -----\n';
