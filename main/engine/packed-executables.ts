// Opens a dump with its executable, where that is found only compressed.
import type { OpenRequest } from '../../shared/input/ingest.ts';
import { InputError } from '../../shared/input/problems.ts';
import type { Input } from '../formats/format.ts';

export type OnPacked = Input['onPackedExecutables'];

const isAboutExecutable = (error: unknown): error is InputError =>
  error instanceof InputError && error.remedy === 'locate-executable';

/** If `open` tells of compressed files that may be the executable, each is tried as that. */
export async function withPackedExecutables<Opened extends { close(): void }>(
  request: OpenRequest,
  open: (request: OpenRequest, onPacked?: OnPacked) => Promise<Opened>,
): Promise<Opened> {
  const packed: string[] = [];
  let refusal: InputError | undefined;
  try {
    const opened = await open(request, (paths) => packed.push(...paths));
    if (packed.length === 0) return opened;
    opened.close();
  } catch (error) {
    if (packed.length === 0 || !isAboutExecutable(error)) throw error;
  }
  for (const exe of packed) {
    try {
      return await open({ ...request, exe });
    } catch (error) {
      if (!isAboutExecutable(error)) throw error;
      refusal ??= error;
    }
  }
  // Native stacks make do without one.
  try {
    return await open(request);
  } catch (error) {
    throw isAboutExecutable(error) ? (refusal ?? error) : error;
  }
}
