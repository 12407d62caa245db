import { describe, expect, test } from 'vitest';
import { CoreBlocks } from '../../../../main/runtimes/ghc/core/blocks.ts';
import { detectLayout } from '../../../../main/runtimes/ghc/core/detect-layout.ts';
import { findGenerations } from '../../../../main/runtimes/ghc/core/generations.ts';
import { findRoots } from '../../../../main/runtimes/ghc/core/roots.ts';
import { findThreadLabels } from '../../../../main/runtimes/ghc/core/thread-labels.ts';
import { Scanner } from '../../../../main/runtimes/ghc/scanner.ts';
import { stackChunk, walkFrames } from '../../../../main/runtimes/ghc/stack-chunks.ts';
import { readTso } from '../../../../main/runtimes/ghc/tso.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { analysed, withEditedExecutable } from './analysed.ts';
import { Image, struct, u16, u32, u8, words } from './synthetic.ts';

// From ClosureTypes.h.
const TYPE = {
  CONSTR_NOCAF: 7, THUNK: 15, RET_SMALL: 30, UNDERFLOW_FRAME: 35, STOP_FRAME: 36, ARR_WORDS: 42, WEAK: 49,
  PRIM: 50, TSO: 52, STACK: 53, WHITEHOLE: 58, ANN_FRAME: 65,
}; // prettier-ignore
const BLOCKED_ON_MVAR = 1;

function hashTable(image: Image, key: number, value: number) {
  const segment = image.put('heap', words(7), image.put('heap', key, value, 0), words(1016));
  return image.put('heap', ...[0, 1024, 1023, 2047, 1, 1024].map(u32), segment, words(1025));
}

/** A threaded runtime with one thread, `worker`, one weak pointer and one spark. */
function runtime({ labelField = true, wideState = true, currentSegments = true, extraField = false }) {
  const image = new Image();
  const noneInfo = image.info(TYPE.CONSTR_NOCAF);
  image.set(noneInfo - 24, u32(image.text('END_TSO_QUEUE') - noneInfo));
  const none = image.put('constants', noneInfo);
  const thunk = image.put('heap', image.info(TYPE.THUNK), 0);
  const weak = image.put('heap', image.info(TYPE.WEAK), none, thunk, none, none, 0);
  const sparks = image.put('heap', 4, 3, 0, 1, image.put('heap', thunk, words(3)));
  const code = image.info(TYPE.RET_SMALL);
  // prettier-ignore
  const capability = image.put('heap',
    code, code, code, words(115), u32(0), u32(0), 0, u8(0), u32(0), u8(0), none, none, u32(0), 0, u32(0), 0, 0,
    words(14), words(currentSegments ? 1 : 0), words(3), weak, weak, u32(0), u32(0), 0,
    0, u32(0), words(5), 0, 0, u32(0), none, 0, sparks, words(12));

  const chunk = (...frames: number[]) => {
    const start = image.range('heap').end + 24;
    return image.put('heap', image.info(TYPE.STACK), u32(frames.length), u8(0), u8(0), start, ...frames);
  };
  const older = chunk(image.info(TYPE.STOP_FRAME));
  const stack = chunk(image.info(TYPE.ANN_FRAME, 1), thunk, image.info(TYPE.UNDERFLOW_FRAME, 1), older);
  const state = wideState ? [u32(0), u32(BLOCKED_ON_MVAR)] : [u16(BLOCKED_ON_MVAR), u32(0)];
  const label = labelField ? [image.put('heap', image.info(TYPE.ARR_WORDS), 6, Buffer.from('worker'))] : [];
  // prettier-ignore
  const fields = [image.info(TYPE.TSO), none, none, stack, u16(1), ...state, words(extraField ? 3 : 0), none, 7,
    u32(0), u32(0), 0, capability, none, ...label, none, none, 0, u32(0)];
  const tso = image.put('heap', ...fields);

  // prettier-ignore
  const generation = (to: number) => struct(u32(0), words(12), tso, 0, to, u32(0), u32(0), u32(0),
    Buffer.alloc(128), 0, u32(0), u32(0), words(8), none, 0);
  image.put('data', image.put('heap', generation(image.range('heap').end)));
  // The table of locked files comes first, with a device and an inode under a descriptor.
  image.put('data', hashTable(image, 7, image.put('heap', 0x2f, 1234)));
  if (!labelField) image.put('data', hashTable(image, 7, image.text('worker')));
  const locked = image.put('heap', image.info(TYPE.WHITEHOLE), none, none, thunk);

  const memory = image.memory();
  const module = { bss: [image.range('data')], addressOf: () => null };
  const read = (version) =>
    detectLayout(memory, findGenerations(memory, module), version, image.isCode, () =>
      findThreadLabels(memory, module.bss),
    );
  const tsoBytes = struct(...fields).length;
  return { read, module, tso, tsoBytes, stack, older, thunk, weak, capability, locked };
}

function scanned(closures, address) {
  const pointers = [];
  const scanner = new Scanner(closures, new Map(), {
    pointer: (pointer) => pointers.push(pointer),
    weakPointer: () => {},
    frame: (frame, info) => scanner.scan(frame, info),
    damaged: () => expect.unreachable(),
  });
  return { size: scanner.scan(address, closures.info(address)), pointers };
}

const OLD = { labelField: false, wideState: false };

describe.each([
  ['9.2.5', { ...OLD, currentSegments: false }],
  ['9.4.8', OLD],
  ['9.6.6', { wideState: false }],
  ['9.8.4', { wideState: false }],
  ['9.12.2', {}],
  ['9.14.1', {}],
])('the structs of GHC %s', (version, shape) => {
  test.each([version, null])('give its thread when the program says %s', (stated) => {
    const { read, tso, tsoBytes, stack, capability } = runtime(shape);
    const closures = read(stated);
    expect(closures.layout).toMatchObject({ threaded: true, profiled: false });
    expect(readTso(closures, tso)).toMatchObject({
      id: 7,
      label: 'worker',
      state: { name: 'BlockedOnMVar' },
      stack,
      capability,
    });
    expect(scanned(closures, tso).size).toBe(tsoBytes);
  });

  test('give the weak pointers and sparks of a capability', () => {
    const { read, module, capability, weak, thunk } = runtime(shape);
    const closures = read(version);
    const roots = findRoots(closures, new CoreBlocks(closures.memory), module, [capability], []);
    expect(roots.weakPointers).toEqual([weak]);
    expect(roots.sets.find(({ name }) => name === 'Sparks').closures).toEqual([thunk]);
  });
});

test('an annotation frame is walked and keeps its annotation, and any underflow table leads on', () => {
  const { read, stack, thunk, older } = runtime({});
  const closures = read('9.14.1');
  const { savedTop, end } = stackChunk(closures, stack);
  const types = [];
  expect(walkFrames(closures, savedTop, end, (_, { type }) => types.push(type.name))).toBe(true);
  expect(types).toEqual(['ANN_FRAME', 'UNDERFLOW_FRAME']);
  expect(scanned(closures, stack).pointers).toEqual([thunk, older]);
});

test('a locked MVar keeps its value', () => {
  const { read, locked, thunk } = runtime({});
  expect(scanned(read('9.10.3'), locked)).toMatchObject({
    size: 32,
    pointers: expect.arrayContaining([thunk]),
  });
});

test("a minor release with another series' thread is read, but counts as untried", () => {
  expect(runtime({}).read('9.8.9').layout).toMatchObject({ series: '9.8', wasRun: false });
});

test('a thread that fits no layout is refused by name', () => {
  expect(() => runtime({ extraField: true }).read('9.14.1')).toThrow('GHC 9.14.1 has an unknown layout');
});

describe('a real core whose executable', () => {
  const NO_COMMENT = '          ';
  /** `strings` end just before the runtime's message for internal errors, in the place of its version. */
  const stating = (comment: string, strings = '9.10.3') =>
    analysed(
      withEditedExecutable(ghcFixture('runtime/one-generation').request, (elf) => {
        elf.write(comment, elf.indexOf('GHC 9.10.3\0'));
        elf.write(strings, elf.indexOf('\0    (GHC version %s') - strings.length);
      }),
      'threads',
    );

  test('names a version that was only read gets a warning', async () => {
    const { warnings, threads } = await stating('GHC 9.14.1');
    expect(warnings).toMatchObject([{ message: expect.stringMatching(/GHC 9\.14\.1 .* not been tried/) }]);
    expect(threads.map(({ label }) => label)).toContain('main');
  });

  test.each(['GHC 8.10.7', 'GHC 9.16.1', 'GHC 10.2.1'])('says %s is refused', async (comment) => {
    await expect(stating(comment)).rejects.toThrow(`built with ${comment}. Stillframe reads GHC 9.2,`);
  });

  test.each(['9.10.3', '\x005.4.8\x009.10.3\0merged'])(
    'has no comment is known by its strings %j',
    async (strings) => {
      expect((await stating(NO_COMMENT, strings)).warnings).toEqual([]);
    },
  );

  test('has no comment, and a runtime that is too new, is refused', async () => {
    await expect(stating(NO_COMMENT, '9.16.1')).rejects.toThrow('built with GHC 9.16.1.');
  });

  test.each(['merged', '\x009.6.7\x009.10.3\0merged'])(
    'names no one compiler in %j is read by shape, with its source lines',
    async (strings) => {
      const { warnings, threads } = await stating(NO_COMMENT, strings);
      expect(warnings).toMatchObject([{ message: expect.stringContaining('shape of GHC 9.10') }]);
      expect(threads.flatMap(({ frames }) => frames).some(({ location }) => location)).toBe(true);
    },
  );
});
