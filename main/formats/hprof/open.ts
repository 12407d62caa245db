import { formatBytes, formatCount, plural } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import type { Description, Snapshot } from '../../models/snapshot.ts';
import { Workers } from '../../parallel/workers.ts';
import type { Input } from '../format.ts';
import { javaContents } from './contents.ts';
import { type Dump, readDump } from './dump.ts';
import { readHeap } from './heap.ts';
import { type Header, readHeader } from './records.ts';
import type { ObjectLayout, Sizes } from './sizes.ts';
import { inferSizes } from './spacing.ts';
import { type JavaThreads, readThreads } from './threads.ts';
import { FIRST_ALIAS } from './window.ts';

interface Scanned {
  dump: Dump;
  sizes: Sizes;
  java: JavaThreads;
}

function layoutFacts(idSize: number, { referenceBytes, headerBytes, alignment }: ObjectLayout): string[] {
  return [
    `${idSize * 8}-bit${referenceBytes < idSize ? ' with compressed references' : ''}`,
    ...(headerBytes === idSize ? ['compact headers'] : []),
    ...(alignment > 8 ? [`${alignment}-byte alignment`] : []),
  ];
}

function describe({ version, idSize }: Header, { dump, sizes }: Scanned, number: number): Description {
  const { broken, records, overrunCount } = dump;
  const facts = [
    version === '1.0.3' ? 'Android heap dump' : 'Java heap dump',
    ...layoutFacts(idSize, sizes.layout),
  ];
  const messages: string[] = [];
  if (broken) {
    facts.push(broken.cause);
    const hint = broken.cause === 'cut short' ? ', as happens when the disk is full' : '';
    messages.push(
      `The dump is ${broken.cause}${hint}: its sound part ends at byte ${formatCount(broken.offset)} (${formatBytes(broken.offset)}). ` +
        'Later objects and roots are missing, so counts and retained sizes are partial and may include garbage. ' +
        'What no known root reaches is under “Holders missing from the dump”.',
    );
  }
  if (overrunCount > 0)
    messages.push(
      `The dump understates the length of ${plural(overrunCount, 'segment')}. The records past the stated end were read too.`,
    );
  if (dump.classes.all.some(({ dump: { id } }) => id >= FIRST_ALIAS))
    messages.push(
      'Ids of 2^52 and above are shown with other leading digits. Their last eight are the file’s.',
    );
  const warnings = messages.map((message): Problem => ({ message }));
  if (records.dumpCount > 1) {
    warnings.push({
      message: `The file holds ${formatCount(records.dumpCount)} heap dumps. This is number ${number}.`,
      remedy: number < records.dumpCount ? 'next-dump' : 'first-dump',
    });
  }
  return { facts, warnings };
}

export function open({ file, request: { dump: number = 1 } }: Input): Snapshot {
  const header = readHeader(file);
  let scanned: Scanned | undefined;
  const scan = (): Scanned => {
    if (scanned) return scanned;
    const dump = readDump(file, header, number);
    return (scanned = { dump, sizes: inferSizes(dump), java: readThreads(dump) });
  };
  return {
    dependencies: [`dump ${number}`],
    part: number,
    describe: () => describe(header, scan(), number),
    readThreads() {
      const { records, frames, stacks, warnings } = scan().java;
      return { frames, stacks, threads: records, crash: null, modules: [], warnings };
    },
    readHeap(onProgress, workers = new Workers()) {
      const { dump, sizes, java } = scan();
      scanned = undefined;
      return readHeap(dump, sizes, java, onProgress, workers);
    },
    contents: (stored) => javaContents(file, header, stored),
    close: () => {},
  };
}
