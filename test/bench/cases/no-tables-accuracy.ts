// The rule found from machine code against a library's own tables, at every instruction. Needs Debian's binutils,
// binutils-aarch64-linux-gnu and the packages named below. LIBRARIES may list other files, separated by spaces.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { BufferSource } from '../../../main/io/byte-sources.ts';
import { X86_64 } from '../../../main/target/architecture.ts';
import { formatCount } from '../../../shared/text/format.ts';
import { agreement, instructionsIn, untabled } from '../../main/unwind/intervals/agreement.ts';
import type { Trial } from '../harness.ts';
import type { Row } from '../rows.ts';

const LIBRARIES = process.env.LIBRARIES?.split(' ') ?? [
  // libc6, libstdc++6 and libpython3.11
  ...['libc.so.6', 'libstdc++.so.6', 'libpython3.11.so.1'].map((name) => `/usr/lib/x86_64-linux-gnu/${name}`),
  // libc6-arm64-cross, libstdc++6-arm64-cross and libgfortran5-arm64-cross
  ...['libc.so.6', 'libstdc++.so.6', 'libgfortran.so.5'].map((name) => `/usr/aarch64-linux-gnu/lib/${name}`),
];

const outputOf = (program: string, ...args: string[]) =>
  execFileSync(program, args, {
    encoding: 'latin1',
    maxBuffer: Infinity,
    env: { ...process.env, LC_ALL: 'C' },
  });

function rowOf(path: string): Row {
  if (!existsSync(path)) return { measure: 'rules as in its tables', result: 'not installed' };
  const source = new BufferSource(readFileSync(path));
  const { architecture } = untabled(source);
  const [objdump, allowed] =
    architecture === X86_64 ? ['x86_64-linux-gnu-objdump', 1] : ['aarch64-linux-gnu-objdump', 2];
  const { compared, misses } = agreement(
    source,
    outputOf('readelf', '--debug-dump=frames-interp,no-follow-links', path),
    instructionsIn(outputOf(objdump, '-d', '--no-show-raw-insn', path)),
  );
  const missed = (100 * misses.length) / compared;
  return {
    input: `${basename(path)}, ${architecture.name}`,
    measure: 'rules as in its tables',
    result: `${(Math.floor((100 - missed) * 100) / 100).toFixed(2)}% of ${formatCount(compared)} instructions`,
    ratio: missed / allowed,
    of: `the ${allowed}% that may differ`,
    target: 1,
  };
}

export default LIBRARIES.map((path): Trial => ({ input: path, rows: () => [rowOf(path)] }));
