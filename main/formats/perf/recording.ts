// Builds a recording's models: reads the samples that the survey found, then symbolicates their stacks.
import type { LoadedModule } from '../../../shared/contract.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { formatAddress, plural } from '../../../shared/text/format.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { IntList } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import { type Ending, newEndings } from '../../models/samples.ts';
import { NO_STACK, type ThreadDump } from '../../models/stacks.ts';
import type { Workers } from '../../parallel/workers.ts';
import { VDSO } from '../../target/module.ts';
import { endingOf } from '../common/process/endings.ts';
import type { Image } from '../common/process/image.ts';
import { listed, moduleRows, moduleWarnings } from '../common/process/module-report.ts';
import type { SymbolicatedFrames } from '../common/process/symbolicate.ts';
import type { Input } from '../format.ts';
import { ProcessCode } from './code-maps.ts';
import { isSampleEnding, SAMPLE_ENDINGS, type SampleEnd } from './endings.ts';
import { KeptCode } from './kept-code.ts';
import { KernelNames } from './kernel.ts';
import { Naming } from './naming.ts';
import { partsOf } from './parts.ts';
import type { MappedFile } from './processes.ts';
import { KERNEL_OWNER } from './sample-addresses.ts';
import { type RawSamples, SampleCollector } from './sample-collector.ts';
import { readPart } from './sample-part.ts';
import { machineOf, SampleStacks } from './sample-stacks.ts';
import type { Survey } from './survey.ts';
import { Symbolicator } from './symbolicate.ts';
import { addPart, UNWINDING_TASK } from './unwinding-task.ts';

const WINDOWS_PER_REPORT = 32;

/** What was found on this machine. */
export interface Found {
  /** One for each of the survey's files. */
  images: Image[];
  kernelFiles: string[];
  perfMaps: Map<number, string>;
}

/** Renumbers the samples' endings. An unwound stack that passes a missing module ends for that reason. */
function nameEndings({ columns, stacks, ends }: RawSamples, native: SymbolicatedFrames): Ending[] {
  const { sampleStack, sampleEnding } = columns;
  const endings = newEndings();
  const unwoundFrames = (stack: number): Int32Array => {
    const rawFrames = new IntList();
    for (let entry = stack; entry !== NO_STACK; entry = stacks.parent[entry])
      if ((stacks.frame[entry] & 1) === 0) rawFrames.push(stacks.frame[entry] >> 1);
    const isRecorded = rawFrames
      .toColumn()
      .some((rawFrame) => native.rawFrames[rawFrame].method === 'recorded');
    return rawFrames.toColumn().subarray(0, isRecorded ? 0 : rawFrames.length);
  };
  const endingFor = (stack: number, end: SampleEnd): Ending =>
    isSampleEnding(end) ? SAMPLE_ENDINGS[end] : endingOf(unwoundFrames(stack), end, native, 'Linux');
  const known = new PairIndex();
  const numbers = new IntList();
  sampleEnding.forEach((end, sample) => {
    const stack = native.passesMissingModule ? sampleStack[sample] : NO_STACK;
    const pair = known.intern(stack, end);
    if (pair === numbers.length) {
      const ending = endingFor(stack, ends[end]);
      numbers.push(endings.intern(ending.cutReason, () => ending));
    }
    sampleEnding[sample] = numbers.values[pair];
  });
  return endings.values;
}

/** With the addresses where each file's code was first mapped, and not our own. */
function modulesOf(files: MappedFile[], images: Image[], used: Set<Image>): LoadedModule[] {
  return files
    .map(({ mapping, path }, index) => ({
      mapping,
      path,
      row: moduleRows([images[index]], used, 'Linux')[0],
    }))
    .sort(
      (a, b) => Number(b.row.isExecutable) - Number(a.row.isExecutable) || a.mapping.start - b.mapping.start,
    )
    .map(({ mapping, path, row }) => ({
      ...row,
      start: formatAddress(mapping.start),
      end: formatAddress(mapping.end),
      ...(path === VDSO && row.status === 'in-dump' && { status: 'found', file: 'this machine’s kernel' }),
      ...(path === VDSO &&
        row.status === 'missing' && {
          problem: 'The kernel supplies it. That machine’s ~/.debug folder has a copy.',
          remedy: 'locate-libraries',
        }),
    }));
}

function unprovenWarnings(used: Image[]): Problem[] {
  const unproven = used.filter(({ module, record }) => module && record.buildId === null);
  if (unproven.length === 0) return [];
  const message = `The recording has no build ID for ${listed(unproven)}, so files of those names are taken on trust. perf record --buildid-mmap records them all.`;
  return [{ message }];
}

export async function readRecording(
  input: Input,
  survey: Survey,
  { images, kernelFiles, perfMaps }: Found,
  onProgress: ReportProgress,
  workers: Workers,
): Promise<ThreadDump> {
  const { file, request, exe } = input;
  const { files, kernel: kernelRecord } = survey.needs;
  const machine = machineOf(survey.header);
  const kept = new KeptCode(input, machine?.architecture.name);
  const map = new ProcessCode(files, images, machine?.architecture, kept);
  const reader = new SampleStacks(map, images, machine, request.unwinder ?? 'auto');
  const [first, ...others] = partsOf(survey, workers);
  // These go first, since naming workers keep their cores until unwinding ends.
  const order = { request, exe, file: file.share(), outline: survey.outline };
  const unwinding = others.map((part) => workers.run(UNWINDING_TASK, { ...order, part }));
  void Promise.allSettled(unwinding);
  const recording = { bytes: file.size, isDivided: others.length > 0 };
  const naming = new Naming(reader.addresses.inFiles, images, recording, workers);
  const samples = new SampleCollector(survey);
  try {
    let windows = 0;
    readPart(file, survey, first, { map, reader }, samples, (fraction) => {
      naming.update();
      if (windows++ % WINDOWS_PER_REPORT === 0)
        onProgress({ phase: 'Reading samples', fraction, detail: plural(samples.list.length, 'sample') });
    });
    for (const part of unwinding) {
      addPart(await part, reader.addresses, images, samples);
      naming.update();
    }
  } finally {
    naming.close();
  }
  const raw = samples.build();

  onProgress({ phase: 'Naming frames', fraction: null });
  const kernel = lazy(() => new KernelNames(kernelRecord, kernelFiles));
  const names = new Symbolicator(reader.addresses, {
    images,
    named: await naming.finish(),
    kernel,
    perfMaps,
  });
  kept.save();
  const endings = nameEndings(raw, names.native);
  const { stacks, stackOf } = names.stacksOf(raw.stacks);
  raw.columns.sampleStack.forEach(
    (stack, at, all) => (all[at] = stack === NO_STACK ? stack : stackOf[stack]),
  );

  const used = new Set(names.native.rawFrames.flatMap(({ image }) => image ?? []));
  const { fileless } = reader.addresses;
  const kernelRows = fileless.some(({ owner }) => owner === KERNEL_OWNER) ? [kernel().row()] : [];
  const unnamed = fileless.find(
    ({ owner, isMapped }) => owner !== KERNEL_OWNER && isMapped && !perfMaps.has(owner),
  );
  return {
    frames: names.frames,
    stacks,
    threads: [],
    crash: null,
    modules: [...modulesOf(files, images, used), ...kernelRows],
    warnings: [
      ...raw.warnings,
      ...moduleWarnings([...used], used, 'Linux', false),
      ...unprovenWarnings([...used]),
      ...kernelRows.flatMap(({ problem, remedy }) =>
        problem && remedy ? [{ message: problem, remedy }] : [],
      ),
      ...(unnamed
        ? [{ message: `Generated code has no names. Put perf-${unnamed.owner}.map beside the recording.` }]
        : []),
    ],
    samples: {
      ...raw.columns,
      profiles: raw.profiles,
      threads: raw.threads,
      endings,
      frameFunction: names.frameFunction(),
    },
  };
}
