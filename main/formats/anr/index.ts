import { plural } from '../../../shared/format.ts';
import { lazy } from '../../../shared/lazy.ts';
import { InputError } from '../../../shared/problems.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { Format, Input } from '../format.ts';
import { parseDump } from './parse.ts';
import { PROCESS_START, splitLogLine, THREAD } from './syntax.ts';
import { threadsOf } from './threads.ts';

/** How bug reports, logs and ANR reports start. Their threads may come much later. */
const WRAPPER =
  /^(?:== dumpstate: |-+ beginning of |DALVIK THREADS|------ VM TRACES|ANR in |Subject: .*(?:ANR|[Tt]imed out|Intent|executing service|ContentProvider))/;

function recognises(head: Buffer): boolean {
  return head
    .toString()
    .split('\n')
    .map(splitLogLine)
    .some(
      ({ line, source }) =>
        source !== null || [WRAPPER, PROCESS_START, THREAD].some((kind) => kind.test(line)),
    );
}

function open({ file }: Input): Snapshot {
  const processes = lazy(() => {
    const found = parseDump(file);
    if (found.length > 0) return found;
    throw new InputError(
      'it is Android’s text, but holds no thread dump. Those are in /data/anr, and in a bug report’s FS/data/anr.',
    );
  });
  return {
    dependencies: [],
    describe() {
      const [{ name }, ...others] = processes();
      const about = others.length > 0 ? plural(others.length + 1, 'process', 'processes') : name;
      return { facts: ['Android thread dump', ...(about ? [about] : [])], warnings: [] };
    },
    readThreads: () => threadsOf(processes()),
    close() {},
  };
}

export const anr: Format = { id: 'anr', description: 'Android thread dumps', recognises, open };
