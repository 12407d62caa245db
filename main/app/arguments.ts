import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { OpenRequest } from '../../shared/input/ingest.ts';

/** A snapshot to open, with the source folders that the user named for it. */
export interface Opening {
  request: OpenRequest;
  folders: string[];
}

const PATH_OPTION = { type: 'string', multiple: true } as const;

/** Chromium's own switches are ignored. `skip` counts leading arguments that name the app itself. */
export function parseOpenings(args: string[], skip: number): Opening[] {
  const { values, positionals } = parseArgs({
    args,
    strict: false,
    options: {
      exe: PATH_OPTION,
      eventlog: PATH_OPTION,
      sysroot: PATH_OPTION,
      'debug-dir': PATH_OPTION,
      source: PATH_OPTION,
    },
  });
  const paths = (given: (string | boolean)[] = []): string[] =>
    given.filter((value) => typeof value === 'string').map((path) => resolve(path));
  const exe = paths(values.exe).at(-1);
  const eventlog = paths(values.eventlog).at(-1);
  const sysroot = paths(values.sysroot).at(-1);
  const debugDirs = paths(values['debug-dir']);

  return paths(positionals.slice(skip)).map((file) => ({
    request: {
      file,
      ...(exe && { exe }),
      ...(eventlog && { eventlog }),
      ...(sysroot && { sysroot }),
      ...(debugDirs.length > 0 && { debugDirs }),
    },
    folders: paths(values.source),
  }));
}
