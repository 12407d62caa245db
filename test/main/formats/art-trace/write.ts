// Writes method traces in each of ART's layouts. Times are microseconds.

export interface TraceEvent {
  thread: number;
  /** An index into `METHODS`. */
  method: number;
  /** 0 enters, 1 returns and 2 throws. */
  action: number;
  cpu: number;
  wall: number;
}

export const METHODS = ['open', 'scan', 'price', 'print', 'close'];
const THREADS = ['main', 'worker 1', 'größe'];

const idOf = (method: number) => method * 4;
const describe = (method: number) => `com.example.Till\t${METHODS[method]}\t()V\tTill.java\n`;
const methodLine = (method: number) => `0x${idOf(method).toString(16)}\t${describe(method)}`;

/** Each is a width in bytes and a value. */
const numbers = (...fields: [number, number][]) =>
  Buffer.concat(
    fields.map(([width, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, width)),
  );
const sized = (width: number, text: string) =>
  Buffer.concat([numbers([width, Buffer.byteLength(text)]), Buffer.from(text)]);
const header = (...fields: [number, number][]) =>
  Buffer.concat([Buffer.from('SLOW'), numbers(...fields)], 32);

function summary(version: number, clock: string, withNames: boolean, count?: number) {
  const calls = count === undefined ? '' : `num-method-calls=${count}\n`;
  const threads = THREADS.map((name, at) => `${at + 1}\t${name}\n`).join('');
  const methods = METHODS.map((_, method) => methodLine(method)).join('');
  return `*version\n${version}\ndata-file-overflow=false\nclock=${clock}\n${calls}vm=art\npid=77\n*threads\n${withNames ? threads : ''}*methods\n${withNames ? methods : ''}*end\n`;
}

function record({ thread, method, action, cpu, wall }: TraceEvent, version: number) {
  const times = (version === 3 ? [cpu, wall] : [wall]).map((time): [number, number] => [4, time % 2 ** 32]);
  return numbers([version === 1 ? 1 : 2, thread], [4, idOf(method) + action], ...times);
}

/** Version 3 has both clocks, and earlier ones the wall's. */
export function regular(events: TraceEvent[], version = 3) {
  return Buffer.concat([
    Buffer.from(summary(version, version === 3 ? 'dual' : 'wall', true, events.length)),
    header([2, version], [2, 32], [8, 0], [2, version === 3 ? 14 : 0]),
    ...events.map((event) => record(event, version)),
  ]);
}

export function streamed(events: TraceEvent[]) {
  const first = (key: 'method' | 'thread', at: number) =>
    events.findIndex((event) => event[key] === events[at][key]) === at;
  return Buffer.concat([
    header([2, 0xf3], [2, 32], [8, 0], [2, 14]),
    ...events.flatMap((event, at) => [
      ...(first('method', at) ? [numbers([2, 0], [1, 1]), sized(2, methodLine(event.method))] : []),
      ...(first('thread', at)
        ? [numbers([2, 0], [1, 2], [2, event.thread]), sized(2, THREADS[event.thread - 1])]
        : []),
      record(event, 3),
    ]),
    numbers([2, 0], [1, 3]),
    sized(4, summary(3, 'dual', false)),
  ]);
}

function sleb(value: number): number[] {
  const [low, rest] = [((value % 128) + 128) % 128, Math.floor(value / 128)];
  return rest === (low < 64 ? 0 : -1) ? [low] : [low + 128, ...sleb(rest)];
}

/** Version 4, with a block for each thread and a tick of one microsecond. */
export function packed(events: TraceEvent[]) {
  const blocks = [...Map.groupBy(events, ({ thread }) => thread)].flatMap(([thread, own]) => {
    let [lastStamp, lastMethod] = [0, 0];
    const bytes = own.flatMap(({ method, action, wall }) => {
      const steps = [wall * 4 + action - lastStamp, ...(action === 0 ? [idOf(method) - lastMethod] : [])];
      [lastStamp, lastMethod] = [wall * 4 + action, action === 0 ? idOf(method) : lastMethod];
      return steps.flatMap(sleb);
    });
    return [numbers([1, 2], [4, thread], [3, own.length], [4, bytes.length]), Buffer.from(bytes)];
  });
  return Buffer.concat([
    header([2, 0xf4], [8, 0], [8, 0], [8, 1e6]),
    ...THREADS.flatMap((name, at) => [numbers([1, 0], [4, at + 1]), sized(2, name)]),
    ...METHODS.flatMap((_, method) => [numbers([1, 1], [8, idOf(method)]), sized(2, describe(method))]),
    ...blocks,
    numbers([1, 3]),
    sized(2, summary(4, 'wall', false)),
  ]);
}

/** A step enters a method, or with a negative one leaves the innermost. Every call is left in the end. */
export function eventsOf(steps: [thread: number, method: number, cpu: number, idle: number][], start = 0) {
  const events: TraceEvent[] = [];
  const threads = THREADS.map(() => ({ running: [] as number[], cpu: 0 }));
  let wall = start;
  const add = (thread: number, method: number, cpu: number, idle: number) => {
    const own = threads[thread - 1];
    const subject = method < 0 ? own.running.pop() : own.running[own.running.push(method) - 1];
    if (subject === undefined) return;
    events.push({
      thread,
      method: subject,
      action: Math.max(-method, 0),
      cpu: (own.cpu += cpu),
      wall: (wall += cpu + idle),
    });
  };
  for (const step of steps) add(...step);
  threads.forEach(({ running }, at) => [...running].forEach(() => add(at + 1, -1, 3, 1)));
  return events;
}

/** What test/fixtures/android/dmtracedump.txt describes: three threads, with recursion and exceptions. */
export const EXAMPLE = eventsOf(
  Array.from({ length: 300 }, (_, at) => [
    1 + (at % 3),
    ((at * at + (at >> 2)) % 8) - 3,
    1 + ((at * 7) % 23),
    at % 5,
  ]).map(([thread, method, cpu, idle]) => [thread, Math.max(method, -2), cpu, idle]),
);
