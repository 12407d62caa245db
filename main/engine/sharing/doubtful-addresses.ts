// After an overflow, a return address or a pointer is whatever was written over it: eight bytes of a password, say.
import type { TraceData } from '../trace-data.ts';

/** A null pointer and the offset of a field. */
const NEAR_NULL = 0x10000n;
const ADDRESS = /^0x[\da-f]+$/;

/** Those of faults and frames that lie in no module, and so may be data. */
export function doubtfulAddresses(data: TraceData): string[] {
  const modules = data.rows('modules').filter(({ start, end }) => ADDRESS.test(start) && ADDRESS.test(end));
  const isInModule = (address: string): boolean =>
    modules.some(({ start, end }) => BigInt(address) >= BigInt(start) && BigInt(address) < BigInt(end));
  const ofFaults = data
    .rows('crashes')
    .flatMap(({ faultAddress: at }) => (at !== null && ADDRESS.test(at) && !isInModule(at) ? at : []));
  // A runtime's own frame was found in its tables. A profiler names a frame by its address for want of better.
  const ofFrames = data
    .rows('frames')
    .flatMap(({ kind, module, name, address }) =>
      module === null && (kind === 'native' || kind === 'profile') ? [name, address ?? ''] : [],
    );
  return [...ofFaults, ...ofFrames].filter(
    (address) => ADDRESS.test(address) && BigInt(address) >= NEAR_NULL,
  );
}
