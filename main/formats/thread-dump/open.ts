import { InputError, type Problem } from '../../../shared/input/problems.ts';
import { formatCount } from '../../../shared/text/format.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { linesOf } from '../../io/lines.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { Input, Open } from '../format.ts';
import { type Dialect, type Dump, FramePool, type LineReader, modelOf } from './dump.ts';
import { readGo } from './go/read.ts';
import { readAndroid } from './java/android.ts';
import { readHotSpot } from './java/hotspot.ts';
import { readHotSpotJson } from './java/json.ts';
import { MAX_LINE_LENGTH, Prefixes, unwrapped } from './log-lines.ts';
import { readPySpyJson } from './python/json.ts';
import { readPython } from './python/read.ts';
import { type DialectName, headingsOf, jsonDialectOf } from './recognise.ts';

const DIALECTS: Record<DialectName, Dialect> = { hotspot: readHotSpot, go: readGo, python: readPython };

/** In the order in which they begin. */
function readText(file: ByteSource): Dump[] {
  const [prefixes, names] = [new Prefixes(), new Set<DialectName>()];
  for (const { dialect, prefix } of headingsOf(file)) {
    names.add(dialect);
    prefixes.learn(prefix);
  }
  const dumps: (() => Dump)[] = [];
  const frames = new FramePool();
  const newReaders = (): LineReader[] =>
    Array.from(names, (name) => DIALECTS[name]((finish) => dumps.push(finish), frames));
  const byWriter = new Map<string, LineReader[]>();
  let readers = newReaders();
  for (const { text } of linesOf(file)) {
    const { line, writer } = prefixes.split(unwrapped(text.slice(0, MAX_LINE_LENGTH)));
    // A logger gives a prefix only to the first line of a message.
    if (writer !== null) byWriter.set(writer, (readers = byWriter.get(writer) ?? newReaders()));
    if (line !== '') for (const read of readers) read(line.trimStart(), /^\s/.test(line));
  }
  return dumps.map((finish) => finish());
}

function whichOfSeveral(dumps: Dump[], number: number): Problem[] {
  if (dumps.length === 1) return [];
  const isLast = number === dumps.length;
  const crash = dumps[number - 1].crash ? 0 : dumps.findLastIndex((dump) => dump.crash) + 1;
  const message = `The file holds ${formatCount(dumps.length)} thread dumps. This is ${isLast ? 'the last' : `number ${number}`}.`;
  return [
    {
      message: crash > 0 ? `${message} Number ${crash} is of a crash.` : message,
      remedy: isLast ? 'first-dump' : 'next-dump',
    },
  ];
}

/** Of several dumps, the last opens unless another is asked for: a log is read for what happened lately. */
const opens =
  (read: (file: ByteSource) => Dump[]): Open =>
  ({ file, request }: Input): Snapshot => {
    const chosen = lazy(() => {
      const dumps = read(file).filter(({ threads }) => threads.length > 0);
      if (dumps.length === 0)
        throw new InputError('it has the start of a thread dump, but no threads. Copy all of the dump.');
      const number = request.dump ?? dumps.length;
      if (number > dumps.length)
        throw new InputError(
          `it has no thread dump number ${number}: the last is ${dumps.length}.`,
          'first-dump',
        );
      return { dump: dumps[number - 1], number, warnings: whichOfSeveral(dumps, number) };
    });
    return {
      dependencies: [`dump ${request.dump ?? 'last'}`],
      get part() {
        return chosen().number;
      },
      describe: () => ({ facts: chosen().dump.facts, warnings: chosen().warnings }),
      readThreads: () => modelOf(chosen().dump),
      close() {},
    };
  };

export const openAndroid = opens((file) => [readAndroid(file)]);

export const open = opens((file) => {
  const dialect = jsonDialectOf(file);
  if (dialect === null) return readText(file);
  return [dialect === 'hotspot' ? readHotSpotJson(file) : readPySpyJson(file)];
});
