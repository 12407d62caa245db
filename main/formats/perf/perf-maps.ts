// `perf-PID.map`: the names that a runtime gave to the code that it generated.
import { join } from 'node:path';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { entriesOf, firstUsable, textLines, withFile } from '../../io/side-files.ts';

const FILE_NAME = /^perf-(\d+)\.map$/;
const LINE = /^(?:0x)?([\da-f]+) (?:0x)?([\da-f]+) (.+)$/i;

/** By process id. The first folder wins. */
export function findPerfMaps(folders: string[]): Map<number, string> {
  const maps = new Map<number, string>();
  for (const folder of folders.toReversed()) {
    for (const { name } of entriesOf(folder)) {
      const pid = FILE_NAME.exec(name)?.[1];
      if (pid) maps.set(Number(pid), join(folder, name));
    }
  }
  return maps;
}

/** Names only these addresses, as a map can be large. Memory is used again, and the last line about it wins. */
export function readPerfMap(path: string, addresses: number[]): Map<number, string> {
  const wanted = Float64Array.from(addresses).sort();
  const names = new Map<number, string>();
  firstUsable([path], () =>
    withFile(path, (file) => {
      for (const line of textLines(file)) {
        const found = LINE.exec(line);
        if (!found) continue;
        const [start, size] = [parseInt(found[1], 16), parseInt(found[2], 16)];
        for (
          let at = firstIndex(wanted.length, (index) => wanted[index] >= start);
          wanted[at] < start + size;
          at++
        )
          names.set(wanted[at], found[3]);
      }
    }),
  );
  return names;
}
