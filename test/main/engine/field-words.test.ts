import { expect, onTestFinished, test } from 'vitest';
import { openTrace } from '../../../main/engine/engine.ts';
import { ingest } from '../../../main/engine/ingest.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';

const { request, folder, expected } = ghcFixture('fields');

test('findings name a record’s fields, as its declaration does', async () => {
  const trace = await openTrace(await ingest(request), () => ({
    folders: [folder],
    mappings: [],
    choices: {},
  }));
  onTestFinished(() => trace.close());
  const [deadlock, leak] = trace.findings();
  for (const lock of expected.locks) expect(deadlock.text).toContain(`the field \`${lock}\` of \`Server\``);
  expect(leak.title).toContain(`the field \`${expected.holder}\` of a \`Server\``);
  expect(leak.text).toContain(`the field \`${expected.lazy}\` is an unevaluated thunk`);
  const texts = [deadlock, leak].flatMap(({ text, evidence }) => [
    text,
    ...evidence.map((fact) => fact.text),
  ]);
  expect(texts.join()).not.toMatch(/pointer \d/);
});
