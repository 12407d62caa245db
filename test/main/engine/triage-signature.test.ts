// Made-up runs of made-up faults: the signature must go by the fault, and by nothing of the run.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupOf } from '../../../main/engine/triage/group.ts';
import { IntList } from '../../../main/models/columns.ts';
import { StackBuilder, type ThreadDump } from '../../../main/models/stacks.ts';
import { wholeLine } from '../../../shared/source/location.ts';
import { SEEDED } from '../analysis/graphs.ts';

const some = (max: number, min = 0) => fc.integer({ min, max });
const faults = fc.record({
  cause: fc.constantFrom('null-pointer', 'bad-address', 'stack-overflow'),
  function: some(2),
  line: some(2, 1),
  caller: some(1),
});
const runs = fc.record({
  threadId: some(99_999),
  otherThreads: some(3),
  isMainThread: fc.boolean(),
  depth: some(30),
  loadAddress: some(2 ** 30),
});
type Fault = typeof faults extends fc.Arbitrary<infer Value> ? Value : never;
type Run = typeof runs extends fc.Arbitrary<infer Value> ? Value : never;

const FUNCTIONS = ['f0', 'f1', 'f2', 'partner', 'leaf', 'caller0', 'caller1', 'main', 'worker', '_start'];

function frameOf(name: string, line: number, isStripped: boolean) {
  const start = 0x1000 * (FUNCTIONS.indexOf(name) + 1);
  const isSystem = !FUNCTIONS.includes(name);
  const isNamed = isSystem || !isStripped;
  const shown = isNamed ? name : `app+0x${start.toString(16)}`;
  return {
    kind: 'native',
    name: shown,
    fullName: shown,
    function: isNamed ? name : null,
    category: isSystem || (isNamed && name === '_start') ? 'runtime' : 'frame',
    module: isSystem ? 'libc.so.6' : 'app',
    location: isNamed ? wholeLine(`${name}.c`, line) : null,
    address: `0x${(start + line).toString(16)}`,
    method: 'tables',
  };
}

function dumpOf(fault: Fault, run: Run, isStripped: boolean): ThreadDump {
  const own = `f${fault.function}`;
  const isOverflow = fault.cause === 'stack-overflow';
  const recursion = Array.from({ length: run.depth + (isOverflow ? 20 : 0) }, () => ['partner', own]).flat();
  // A stack can run out in either function of the recursion, or in one that they call.
  const inner = isOverflow ? [[], [own], ['leaf', own]][run.depth % 3] : [own];
  const outer = run.isMainThread ? ['main', '__libc_start_main', '_start'] : ['worker', 'start_thread'];
  const names = [...inner, ...recursion, `caller${fault.caller}`, ...outer];
  const frames = names.map((name, at) => frameOf(name, at === 0 ? fault.line : 9, isStripped));
  const builder = new StackBuilder();
  const stackFrom = (first: number) => {
    const list = new IntList();
    for (let frame = first; frame < frames.length; frame++) list.push(frame);
    return builder.intern(list);
  };
  const firsts = [...Array(run.otherThreads).fill(frames.length - outer.length), 0];
  const threads = firsts.map((first, at) => ({
    id: `${run.threadId + at}`,
    label: null,
    stack: stackFrom(first),
  }));
  const address = `0x${run.loadAddress.toString(16)}`;
  return {
    frames,
    stacks: builder.build(),
    threads,
    crash: {
      signal: 'SIGSEGV',
      cause: fault.cause,
      faultAddress: address,
      thread: run.otherThreads,
      frame: 0,
      through: null,
    },
    modules: [{ name: 'app', isExecutable: true, buildId: 'abcd', start: address }],
  } as unknown as ThreadDump;
}

const signatureOf = (...made: Parameters<typeof dumpOf>) => groupOf('core', dumpOf(...made)).signature;

test('two dumps have one signature exactly if they are of one fault', async () => {
  const identity = (fault: Fault) =>
    JSON.stringify(fault.cause === 'stack-overflow' ? fault.function : fault);
  await fc.assert(
    fc.property(faults, faults, runs, runs, fc.boolean(), (fault, other, run, later, isStripped) => {
      const signature = signatureOf(fault, run, isStripped);
      expect(signatureOf(fault, later, isStripped)).toBe(signature);
      expect(signatureOf(other, later, isStripped) === signature).toBe(identity(fault) === identity(other));
    }),
    SEEDED,
  );
});

test('offsets in two builds of a stripped program are not compared', () => {
  const fault: Fault = { cause: 'null-pointer', function: 0, line: 1, caller: 0 };
  const run: Run = { threadId: 1, otherThreads: 0, isMainThread: true, depth: 0, loadAddress: 0 };
  const rebuilt = dumpOf(fault, run, true);
  rebuilt.modules[0].buildId = 'ef01';
  expect(groupOf('core', rebuilt).signature).not.toBe(signatureOf(fault, run, true));
});
