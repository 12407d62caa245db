import { expect, test } from 'vitest';
import { nativeFixture } from '../../../fixtures/native.ts';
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
