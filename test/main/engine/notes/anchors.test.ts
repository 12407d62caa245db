import { expect, test } from 'vitest';
import { WHOLE_TRACE } from '../../../../shared/notes/notes.ts';
import { nativeFixture } from '../../../fixtures/native.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { ALL, analysed, SAMPLE } from '../traces.ts';

test('everything that can be selected is found again from its anchor', async () => {
  const trace = await analysed(SAMPLE);
  const { boxes } = trace.flame({
    tree: { kind: 'retained', bottomUp: false },
    focus: 0,
    minShare: 0,
    maxDepth: 99,
  });
  const subjects = [
    ...boxes.flatMap(({ subject }) => subject ?? []),
    ...['type', 'source', 'module'].flatMap((by) =>
      trace.census({ ...ALL, by, sort: 'bytes' }).rows.map(({ subject }) => subject),
    ),
    ...trace.retainerSets(ALL).rows.map(({ subject }) => subject),
    ...trace.objects({ offset: 0, limit: 50 }).rows.map(({ object }) => ({ kind: 'object', object })),
    ...trace.threads(ALL).rows.map(({ thread }) => ({ kind: 'thread', thread })),
  ];
  const placements = trace.place(subjects.map((subject) => trace.anchorOf(subject)));
  expect(placements.map(({ subject }) => subject)).toEqual(subjects);
});

test('a frame is found by its address under another name, and marked when it is gone', async () => {
  const trace = await analysed(nativeFixture('eh-fault').request);
  const frame = trace.frames({ ...ALL, thread: 0 }).rows.find(({ inlined }) => !inlined);
  const anchor = {
    ...trace.anchorOf({ kind: 'frame', frame: frame.frame }),
    names: [`${frame.module}+${frame.address}`],
    location: null,
  };
  const [renamed, gone] = trace.place([anchor, { ...anchor, id: '0x1' }]);
  expect(renamed).toMatchObject({
    subject: { frame: frame.frame },
    anchor: { names: [frame.name] },
    isGone: false,
  });
  expect(gone).toMatchObject({ subject: null, isGone: true });
});

test('an inlined frame under another name is found by its line, not taken for its host', async () => {
  const trace = await analysed(nativeFixture('eh-fault').request);
  const { frame } = trace.frames({ ...ALL, thread: 0 }).rows.find(({ inlined }) => inlined);
  const [{ subject }] = trace.place([{ ...trace.anchorOf({ kind: 'frame', frame }), names: ['_Zmangled'] }]);
  expect(subject).toEqual({ kind: 'frame', frame });
});

test('a line whose path was cut is found in its own file, and not in another of that name', async () => {
  const files = ['/one/place/util.js', '/other/place/util.js'];
  const nodes = files.map((url, at) => ({
    id: at + 1,
    callFrame: { functionName: 'run', scriptId: '1', url, lineNumber: 3, columnNumber: 0 },
    children: at === 0 ? [2] : [],
  }));
  const root = {
    id: 3,
    callFrame: { ...nodes[0].callFrame, functionName: '(root)', url: '' },
    children: [1],
  };
  const profile = { nodes: [root, ...nodes], samples: [2, 2], timeDeltas: [1, 1], startTime: 0, endTime: 3 };
  const trace = await analysed({ file: scratch().write('profile', JSON.stringify(profile)) });
  for (const file of files) {
    const [location] = trace.findLines({ file, line: 9 });
    const [{ anchor }] = trace.place([{ ...WHOLE_TRACE, kind: 'line', location }]);
    const cut = { ...anchor, location: { ...location, file: '…2/util.js' } };
    expect(trace.place([cut, { ...cut, id: null }])).toMatchObject([
      { location: { file, line: 9 } },
      { isGone: true },
    ]);
  }
});
