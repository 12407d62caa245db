import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Located, Sought } from '../../shared/desktop/commands.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';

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
  'first-dump': () => ({ dump: 1 }),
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

export function locatedIn({ exe, sysroot, debugDirs = [] }: OpenRequest): Located[] {
  return [
    ...(exe === undefined ? [] : [{ kind: 'exe', path: exe } as const]),
    ...(sysroot === undefined ? [] : [{ kind: 'sysroot', path: sysroot } as const]),
    ...[...new Set(debugDirs)].map((path) => ({ kind: 'debugDir', path }) as const),
  ];
}

export function withoutLocated(request: OpenRequest, { kind, path }: Located): OpenRequest {
  if (kind !== 'debugDir') return { ...request, [kind]: undefined };
  return { ...request, debugDirs: request.debugDirs?.filter((kept) => kept !== path) };
}

/** An executable that is no longer where it was located is looked for in the usual places, as beside the dump. */
export function withoutMovedExecutable(request: OpenRequest): OpenRequest {
  return request.exe === undefined || existsSync(request.exe) ? request : { ...request, exe: undefined };
}

/** The folders from Settings are not remembered with a trace, so that removing one there is enough. */
export function withSymbolFolders(request: OpenRequest, folders: string[]): OpenRequest {
  const debugDirs = [...new Set([...(request.debugDirs ?? []), ...folders])];
  return debugDirs.length > 0 ? { ...request, debugDirs } : request;
}
