import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileToOpen } from '../engine/capture/folder.ts';
import { ProgressLine } from './print/progress.ts';

const STANDARD_INPUT = ['-', '/dev/stdin', '/dev/fd/0', '/proc/self/fd/0'];

export const isPipe = (given: string): boolean =>
  STANDARD_INPUT.includes(given) || statSync(given, { throwIfNoEntry: false })?.isFIFO() === true;

/** The file that an argument stands for. A pipe can be read only once, so ask only once. */
export async function inputPath(given: string): Promise<string> {
  if (!isPipe(given)) return resolve(fileToOpen(given));
  const { savePipe } = await import('../engine/piped-input.ts');
  const progress = new ProgressLine();
  return await savePipe(STANDARD_INPUT.includes(given) ? null : given, (now) => progress.show(now)).finally(
    () => progress.clear(),
  );
}
