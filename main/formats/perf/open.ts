import { dirname } from 'node:path';
import { lazy } from '../../../shared/util/lazy.ts';
import { FolderScans } from '../../debuginfo/debug-folders.ts';
import { marksOf } from '../../io/side-files.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { Workers } from '../../parallel/workers.ts';
import type { Input } from '../format.ts';
import type { Image } from '../common/process/image.ts';
import { readSampleAddresses } from './addresses.ts';
import { withBusiestCoresFirst } from './hybrid.ts';
import { findImages } from './images.ts';
import { instructionAt } from './instructions.ts';
import { kernelFiles } from './kernel.ts';
import { findPerfMaps } from './perf-maps.ts';
import { readRecording } from './recording.ts';
import { machineOf } from './sample-stacks.ts';
import { survey } from './survey.ts';

export function open(input: Input): Snapshot {
  const { file, debugDirs = [], unwinder = 'auto' } = input.request;
  const surveyed = lazy(() => survey(input.file));
  // Mappings lie among the samples, so finding them again would mean reading the whole file.
  const needs = input.cachedOnDisk('needs', () => surveyed().needs);
  const images: Image[] = [];
  const close = (): void => images.forEach((image) => image.close());
  try {
    const scans = new FolderScans();
    findImages(needs, input, scans, images);
    const found = {
      images,
      kernelFiles: kernelFiles(needs.kernel, input.request, scans),
      perfMaps: findPerfMaps([dirname(file), ...debugDirs]),
    };
    return {
      dependencies: [
        unwinder,
        ...images.flatMap((image) => image.dependencies()),
        ...marksOf([...found.kernelFiles, ...found.perfMaps.values()]),
      ],
      describe() {
        const { header, warnings } = surveyed();
        const machine = machineOf(header)?.architecture.name ?? header.machine;
        const facts = ['perf recording', machine, header.release && `Linux ${header.release}`];
        return { facts: facts.flatMap((fact) => fact || []), warnings };
      },
      readThreads: async (onProgress, workers = new Workers()) =>
        withBusiestCoresFirst(await readRecording(input, surveyed(), found, onProgress, workers)),
      readAddresses: (sink) => readSampleAddresses(input, surveyed(), images, sink),
      instructionAt: (module, address) => instructionAt(images, module, address),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
