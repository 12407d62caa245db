import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { Input } from '../format.ts';
import { sideFileMarks } from '../common/ghc-profile/side-names.ts';
import { Header } from './header.ts';
import { lossWarnings } from './losses.ts';
import { readSamples } from './samples.ts';
import { Survey } from './survey.ts';
import { readTimeline } from './timeline.ts';

/** From `GHC-9.10.3 rts_thr_p`. */
function runtimeFacts(runtime: string | null): string[] {
  const match = /^GHC-([\d.]+) rts(\w*)/.exec(runtime ?? '');
  if (!match) return [];
  const ways = match[2].split('_');
  return [
    `GHC ${match[1]}`,
    ...(ways.includes('thr') ? ['threaded'] : []),
    ...(ways.includes('p') ? ['profiled'] : []),
  ];
}

export function open(input: Input): Snapshot {
  const header = new Header(input.file);
  let made: Survey | undefined;
  const survey = (onProgress: ReportProgress): Survey =>
    (made ??= new Survey(input.file, header, onProgress));
  return {
    isLog: true,
    dependencies: sideFileMarks(input),
    describe: (onProgress = () => {}) => ({
      facts: ['GHC eventlog', ...runtimeFacts(survey(onProgress).runtime)],
      warnings: lossWarnings(survey(onProgress)),
    }),
    readThreads: (onProgress) => readSamples(survey(onProgress), onProgress),
    readTimeline: (builder, onProgress) => readTimeline(input, survey(onProgress), builder, onProgress),
    close() {},
  };
}
