import type { ReportProgress } from '../../../../shared/input/ingest.ts';
import type { ByteSource } from '../../../io/input-file.ts';
import type { Snapshot } from '../../../models/snapshot.ts';
import type { ThreadDump } from '../../../models/stacks.ts';
import type { Open } from '../../format.ts';
import { ProfileBuilder } from './builder.ts';
import { withOriginalFrames } from './original-frames.ts';

const PROGRESS_BYTES = 2 ** 23;

/** The same bytes. Reading them reports how far into the file that has come. */
export function reporting(file: ByteSource, onProgress: ReportProgress): ByteSource {
  let reported = 0;
  return {
    size: file.size,
    readInto(target, offset) {
      file.readInto(target, offset);
      if (Math.abs(offset - reported) < PROGRESS_BYTES) return;
      reported = offset;
      onProgress({ phase: 'Reading the profile', fraction: offset / file.size });
    },
  };
}

/** `fact` says what the file is. `read` goes through it once and fills the builder. */
export function opensProfile(
  fact: string,
  read: (file: ByteSource, builder: ProfileBuilder) => void,
  finish = (dump: ThreadDump): ThreadDump => dump,
): Open {
  return ({ file, findOriginals }): Snapshot => ({
    dependencies: [],
    describe: () => ({ facts: [fact], warnings: [] }),
    readThreads(onProgress) {
      const builder = new ProfileBuilder();
      read(reporting(file, onProgress), builder);
      return finish(withOriginalFrames(builder.build(), findOriginals));
    },
    close() {},
  });
}
