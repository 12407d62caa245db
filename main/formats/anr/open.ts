import { plural } from '../../../shared/text/format.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { Input } from '../format.ts';
import { parseDump } from './parse.ts';
import { threadsOf } from './threads.ts';

export function open({ file }: Input): Snapshot {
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
