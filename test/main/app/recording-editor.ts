import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A program called `name` that writes down its arguments. */
export function recordingEditor(name: string) {
  const folder = mkdtempSync(join(process.env.STILLFRAME_HOME!, 'editor-'));
  const program = join(folder, name);
  writeFileSync(program, '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.args"\n', { mode: 0o755 });
  const log = `${program}.args`;
  return {
    folder,
    program,
    received: () => (existsSync(log) ? readFileSync(log, 'utf8').trimEnd().split('\n') : []),
  };
}
