// Firefox Profiler's JSON: Gecko's own format, and the processed one that the viewer and samply write.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { baseName } from '../../../shared/text/format.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { marksOf } from '../../io/side-files.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { ThreadDump } from '../../models/stacks.ts';
import type { Image } from '../common/process/image.ts';
import { ProfileBuilder } from '../common/profile/builder.ts';
import { reporting } from '../common/profile/format.ts';
import { numberOf } from '../common/profile/json.ts';
import type { Input } from '../format.ts';
import { readProcesses } from './document.ts';
import { framesOf, type Library, type ProfileFrame } from './frames.ts';
import { findImages, libraryKey } from './libraries.ts';
import { FrameNames } from './naming.ts';
import { addSamples, type SampledThread } from './samples.ts';
import { readSideFile, sideFileOf } from './side-file.ts';

const NEWEST_VERSION = 70;

interface Recording {
  threads: SampledThread[];
  warnings: string[];
}

function readRecording(file: ByteSource): Recording {
  const { processes, warning } = readProcesses(file);
  const threads = processes.flatMap((process) => {
    let shared: ProfileFrame[] | undefined;
    // The strings that threads share can come after them, and so be lost with the file's end.
    const named = process.threads.filter(
      (thread) => thread.stringTable ?? thread.stringArray ?? process.shared.stringArray,
    );
    return named.map((thread) => ({
      process,
      thread,
      frames: thread.frameTable ? framesOf(process, thread) : (shared ??= framesOf(process, {})),
    }));
  });
  const version = numberOf(processes.at(0)?.meta.preprocessedProfileVersion);
  const newer = `It is in version ${version} of Firefox Profiler’s format, and Stillframe knows those up to ${NEWEST_VERSION}. Check its totals in Firefox Profiler.`;
  return { threads, warnings: [...(warning ? [warning] : []), ...(version > NEWEST_VERSION ? [newer] : [])] };
}

function unnamedLibraries({ threads }: Recording): Library[] {
  const frames = [...new Set(threads.map((thread) => thread.frames))].flat();
  const libraries = new Set(frames.flatMap(({ address }) => address?.library ?? []));
  return [...new Map([...libraries].map((library) => [libraryKey(library), library])).values()];
}

export function open(input: Input): Snapshot {
  /** The first opening has to read it for its libraries. */
  let recording: Recording | undefined;
  const libraries = input.cachedOnDisk('libraries', () =>
    unnamedLibraries((recording = readRecording(input.file))),
  );
  const sideFile = libraries.length > 0 ? sideFileOf(input.request.file) : null;
  const images = new Map<string, Image>();
  const close = (): void => images.forEach((image) => image.close());

  function readThreads(onProgress: ReportProgress): ThreadDump {
    const { threads, warnings } = recording ?? readRecording(reporting(input.file, onProgress));
    recording = undefined;
    const builder = new ProfileBuilder();
    for (const warning of warnings) builder.warn(warning);
    const saved = sideFile === null ? null : readSideFile(sideFile);
    if (sideFile !== null && !saved)
      builder.warn(`${baseName(sideFile)} is damaged, so its names were not used.`);
    const names = new FrameNames(builder, images, saved);
    addSamples(builder, names, threads);
    const dump = builder.build();
    return { ...dump, warnings: [...dump.warnings, ...names.warnings()] };
  }

  try {
    if (libraries.length > 0) findImages(libraries, input, images);
    return {
      dependencies: [
        ...[...images.values()].flatMap((image) => image.dependencies()),
        ...marksOf(sideFile === null ? [] : [sideFile]),
      ],
      describe: () => ({ facts: ['Firefox Profiler profile'], warnings: [] }),
      readThreads,
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
