// Interns the program counters in a recording's stacks. Millions of samples share a few thousand addresses, so
// stacks are built from address ids first, and each distinct address is symbolicated once, at the end.
import type { UnwindMethod } from '../../../shared/contract.ts';
import { PairIndex } from '../../models/interning.ts';
import { type RawFrameKeys, RawFrames } from '../../unwind/raw-frames.ts';
import type { MappedCode } from './code-maps.ts';

/** An address that is in no file: the kernel's, generated code, or none at all. */
export interface FilelessAddress {
  /** A process id, or `KERNEL_OWNER`. */
  owner: number;
  address: number;
  lookupAddress: number;
  method: UnwindMethod;
  isMapped: boolean;
}

/** As plain data. */
export interface AddressTables {
  inFiles: RawFrameKeys;
  fileless: FilelessAddress[];
}

export const KERNEL_OWNER = -2;

/** An address id's low bit says which table it indexes: `2 * index` for `inFiles`, `2 * index + 1` for `fileless`. */
export class SampleAddresses {
  readonly inFiles = new RawFrames();
  readonly fileless: FilelessAddress[] = [];
  private readonly addresses = new PairIndex();
  private readonly owned = new PairIndex();

  inKernel(address: number, isFirst: boolean): number {
    return this.addFileless(KERNEL_OWNER, address, isFirst ? 'registers' : 'recorded', isFirst, true);
  }

  inProcess(
    pid: number,
    pc: number,
    code: MappedCode | undefined,
    method: UnwindMethod,
    wasInterrupted: boolean,
    isSignal: boolean,
  ): number {
    return code?.image
      ? 2 * this.inFiles.add(pc + code.shift, method, wasInterrupted, isSignal)
      : this.addFileless(pid, pc, method, wasInterrupted, code !== undefined);
  }

  tables(): AddressTables {
    return { inFiles: this.inFiles.keys(), fileless: this.fileless };
  }

  /** Adds another thread's addresses. The result turns that thread's ids into these. */
  addAll(tables: AddressTables): (id: number) => number {
    const inFiles = this.inFiles.addAll(tables.inFiles);
    const fileless = tables.fileless.map(({ owner, address, lookupAddress, method, isMapped }) =>
      this.addFileless(owner, address, method, lookupAddress === address, isMapped),
    );
    return (id) => (id & 1 ? fileless[id >> 1] : 2 * inFiles[id >> 1]);
  }

  private addFileless(
    owner: number,
    address: number,
    method: UnwindMethod,
    isExact: boolean,
    isMapped: boolean,
  ): number {
    const number = this.addresses.intern(address | 0, (address / 2 ** 32) | 0);
    const index = this.owned.intern(owner, 2 * number + Number(isExact));
    if (index === this.fileless.length)
      this.fileless.push({
        owner,
        address,
        lookupAddress: isExact ? address : address - 1,
        method,
        isMapped,
      });
    return 2 * index + 1;
  }
}
