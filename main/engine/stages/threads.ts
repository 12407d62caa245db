import type { StageResult } from '../../store/trace-file.ts';
import { begin, type StageContext } from './context.ts';

export async function threadsStage(context: StageContext): Promise<StageResult> {
  begin(context, 'Reading threads');
  const { request, input } = context;
  const { home = null } = input.snapshot;
  const { facts, warnings } = input.snapshot.describe(context.onProgress);
  const dump = await input.snapshot.readThreads(context.onProgress, context.workers);
  const { profiles, threads: sampledThreads, endings: sampleEndings, ...sampleColumns } = dump.samples ?? {};
  const columns = {
    stackParent: dump.stacks.parent,
    stackFrame: dump.stacks.frame,
    stackRepeat: dump.stacks.repeat,
    ...sampleColumns,
  };
  return {
    rows: {
      origin: [
        {
          request,
          format: input.format,
          facts,
          hasHeap: input.snapshot.readHeap !== undefined,
          hasTimeline: input.snapshot.readTimeline !== undefined,
          takesLog: input.snapshot.nameBands !== undefined,
          takesSourceMaps: input.takesSourceMaps,
          ...input.identify(),
          shared: input.snapshot.shared?.origin ?? null,
          home,
        },
      ],
      sharedSources: input.snapshot.shared?.sources() ?? [],
      frameSources: dump.embeddedSources ?? [],
      frames: dump.frames,
      threads: dump.threads,
      crashes: dump.crash ? [dump.crash] : [],
      modules: dump.modules,
      ...(dump.samples && { profiles, sampledThreads, sampleEndings }),
    },
    columns,
    warnings: [...warnings, ...dump.warnings],
  };
}
