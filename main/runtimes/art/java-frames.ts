// How a Java method is shown, whichever file it came from.
import { wholeLine } from '../../../shared/source/location.ts';
import { plainFrame } from '../../models/frames.ts';
import type { FrameRecord } from '../../models/stacks.ts';

const PLATFORM =
  /^(?:javax?|jdk|sun|dalvik|libcore|android|kotlinx?|scala|com\.sun|com\.android\.(?:internal|okhttp|org))\./;

export interface JavaPlace {
  /** With dots: `java.util.Map$Entry`. */
  className: string;
  method: string;
  /** Without a folder, as the compiler recorded it. */
  file: string | null;
  line: number | null;
}

/** A hidden class, such as a lambda's, has an address or a hash in its name, which differs in every run. */
export const withoutHiddenSuffix = (name: string): string =>
  name.replace(/[/+.]0x[\da-f]{8,}(?:[./]\d+)?|(?<=\$\d+)[/.]\d+/, '');

export function javaFrame(
  kind: 'java' | 'shadow',
  { className, method, file, line }: JavaPlace,
): FrameRecord {
  const packageEnd = className.lastIndexOf('.') + 1;
  const folder = className.slice(0, packageEnd).replaceAll('.', '/');
  const fullName = `${className}.${method}`;
  return plainFrame(fullName.slice(packageEnd), {
    kind,
    fullName,
    function: fullName,
    category: PLATFORM.test(className) ? 'runtime' : 'frame',
    module: packageEnd > 0 ? className.slice(0, packageEnd - 1) : null,
    location: file && line !== null && line > 0 ? wholeLine(folder + file, line) : null,
  });
}
