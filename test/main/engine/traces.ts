import fs from 'node:fs';
import path from 'node:path';
import { openTrace } from '../../../main/engine/engine.ts';
import { ingest } from '../../../main/engine/ingest.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';

export const ALL = { offset: 0, limit: 1e6 };
export const SAMPLE = { file: path.join(import.meta.dirname, '../../../assets/sample/shop.core.zst') };
export const SAMPLE_FACTS = JSON.parse(
  fs.readFileSync(path.join(import.meta.dirname, '../../fixtures/sample.json'), 'utf8'),
);

export const analysed = async (request) =>
  openTrace(await ingest(request), () => ({ folders: [], mappings: [], choices: {} }));

export async function analysedFixture(name: string) {
  const { request, expected } = ghcFixture(name);
  return { trace: await analysed(request), expected };
}

export const threadLabelled = (trace, label) =>
  trace.threads(ALL).rows.find((thread) => thread.kind === 'haskell' && thread.label === label).thread;
