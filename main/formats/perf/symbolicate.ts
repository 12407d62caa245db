// Symbolicates a recording: each distinct address becomes one frame, or several where calls were inlined.
import { formatAddress } from '../../../shared/text/format.ts';
import type { SourceFrame } from '../../debuginfo/debug-info.ts';
import { numberFunctions } from '../../models/samples.ts';
import { type FrameRecord, NO_STACK, StackBuilder, type Stacks } from '../../models/stacks.ts';
import type { Image } from '../common/process/image.ts';
import { SymbolicatedFrames } from '../common/process/symbolicate.ts';
import { sharedFrameName } from '../common/profile/shared-names.ts';
import { inlinedChain, parseGeneratedName } from './generated-names.ts';
import { formatKernelAddress, type KernelNames } from './kernel.ts';
import { readPerfMap } from './perf-maps.ts';
import { type FilelessAddress, KERNEL_OWNER, type SampleAddresses } from './sample-addresses.ts';

const GENERATED = '[generated code]';
const UNKNOWN = '[unknown]';

export interface NameSources {
  images: Image[];
  /** The addresses that were already looked up. */
  named: Map<number, SourceFrame[]>;
  kernel: () => KernelNames;
  /** By process id. */
  perfMaps: Map<number, string>;
}

/** The frames of each address, innermost first. */
function filelessFrames(addresses: FilelessAddress[], { kernel, perfMaps }: NameSources): FrameRecord[][] {
  const generated = new Map<number, Map<number, string>>();
  for (const [owner, own] of Map.groupBy(addresses, ({ owner }) => owner)) {
    const path = perfMaps.get(owner);
    if (path)
      generated.set(
        owner,
        readPerfMap(
          path,
          own.map(({ lookupAddress }) => lookupAddress),
        ),
      );
  }
  return addresses.map(({ owner, address, lookupAddress, method, isMapped }) => {
    const isKernel = owner === KERNEL_OWNER;
    const symbol = isKernel
      ? kernel().functionAt(lookupAddress)
      : (generated.get(owner)?.get(lookupAddress) ?? null);
    const module = isKernel ? kernel().moduleAt(lookupAddress) : isMapped || symbol ? GENERATED : null;
    return (symbol === null ? [null] : inlinedChain(symbol)).map((name, at, chain) => ({
      ...parseGeneratedName(name ?? module ?? UNKNOWN),
      category: isKernel ? 'runtime' : 'frame',
      module,
      approximate: false,
      kind: 'native',
      function: name,
      redactedName: name && sharedFrameName(name),
      address: isKernel ? formatKernelAddress(address) : formatAddress(address),
      type: isKernel ? 'KERNEL' : null,
      method,
      inlined: at < chain.length - 1,
    }));
  });
}

export class Symbolicator {
  readonly frames: FrameRecord[] = [];
  readonly native: SymbolicatedFrames;
  /** By fileless address: the index of its first frame. One more entry ends the last address's frames. */
  private readonly firstFileless: number[];

  constructor({ inFiles, fileless }: SampleAddresses, sources: NameSources) {
    const { frames } = this;
    this.native = new SymbolicatedFrames(inFiles, sources.images, frames, sources.named);
    this.nameMissingByModule();
    this.firstFileless = [frames.length];
    for (const chain of filelessFrames(fileless, sources)) {
      for (const frame of chain) frames.push(frame);
      this.firstFileless.push(frames.length);
    }
  }

  frameFunction(): Int32Array {
    return numberFunctions(this.frames, ({ fullName, module }) => `${module}\0${fullName}`);
  }

  /** Turns stacks of addresses into stacks of frames. `stackOf` gives the new number of each. */
  stacksOf({ parent, frame: addressId, repeat }: Stacks): { stacks: Stacks; stackOf: Int32Array } {
    const { firstFrame } = this.native;
    const builder = new StackBuilder();
    const stackOf = new Int32Array(parent.length);
    for (let entry = 0; entry < parent.length; entry++) {
      let stack = parent[entry] === NO_STACK ? NO_STACK : stackOf[parent[entry]];
      const index = addressId[entry] >> 1;
      const starts = addressId[entry] & 1 ? this.firstFileless : firstFrame;
      const first = starts[index];
      const last = starts[index + 1] - 1;
      if (first === last) stack = builder.child(stack, first, repeat[entry]);
      else {
        for (let count = 0; count < repeat[entry]; count++)
          for (let frame = last; frame >= first; frame--) stack = builder.child(stack, frame, 1);
      }
      stackOf[entry] = stack;
    }
    return { stacks: builder.build(), stackOf };
  }

  /** Otherwise each instruction of a missing file would be a function of its own. */
  private nameMissingByModule(): void {
    const { rawFrames, firstFrame } = this.native;
    rawFrames.forEach(({ image }, rawFrame) => {
      const frame = this.frames[firstFrame[rawFrame]];
      if (image && !image.elf) frame.name = frame.fullName = `[${image.name.replace(/^\[|\]$/g, '')}]`;
    });
  }
}
