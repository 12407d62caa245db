import type { LoadedModule, TraceInfo } from '../contract.ts';

/** The executable of a dumped process. A recording can be of many programs, so it has none. */
export function programOf({ hasSamples }: TraceInfo, modules: LoadedModule[]): LoadedModule | null {
  return hasSamples ? null : (modules.find(({ isExecutable }) => isExecutable) ?? null);
}

export const buildText = ({ buildId }: LoadedModule): string =>
  buildId === null ? 'no build ID found' : `build ID ${buildId}`;
