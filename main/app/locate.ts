import { dirname } from 'node:path';
import type { Sought } from '../../shared/desktop.ts';
import type { OpenRequest } from '../../shared/ingest.ts';

interface Locator {
  title: string;
  picks: 'openFile' | 'openDirectory';
  /** The options that make an analysis use what was picked. */
  options: (picked: string, request: OpenRequest) => Partial<OpenRequest>;
}

function withDebugFolder(folder: string, { debugDirs = [] }: OpenRequest): Partial<OpenRequest> {
  return { debugDirs: [...new Set([...debugDirs, folder])] };
}

/** A function needs nothing to be picked. */
export const LOCATORS: Record<Sought, Locator | ((request: OpenRequest) => Partial<OpenRequest>)> = {
  'next-dump': ({ dump = 1 }) => ({ dump: dump + 1 }),
  'first-dump': () => ({ dump: undefined }),
  'locate-executable': {
    title: 'Locate the executable that was dumped',
    picks: 'openFile',
    options: (exe) => ({ exe }),
  },
  'locate-libraries': {
    title: 'Locate a folder of libraries or debug files',
    picks: 'openDirectory',
    options: withDebugFolder,
  },
  'locate-eventlog': {
    title: 'Attach an eventlog or .hp file of the same run',
    picks: 'openFile',
    options: (eventlog) => ({ eventlog }),
  },
  'locate-file': {
    title: 'Locate the library or its debug file',
    picks: 'openFile',
    options: (file, request) => withDebugFolder(dirname(file), request),
  },
  'locate-sysroot': {
    title: 'Locate a copy of the dumped machine’s root folder',
    picks: 'openDirectory',
    options: (sysroot) => ({ sysroot }),
  },
};
