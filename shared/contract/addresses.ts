import type { Thread } from '../contract.ts';

/** Receives native stacks as bare addresses, while they are walked. Nothing needs to be kept. */
export interface AddressSink {
  /** `time` is a sample's, in nanoseconds. Returns whether the stack is wanted. */
  begin(
    stack: Pick<Thread, 'id' | 'label' | 'crashed'> & { kind: 'native' | 'sample'; time: number | null },
  ): boolean;
  /** Innermost first. The address is the one in the module's file, if there is a module. */
  frame(module: string | null, address: string, method: string): void;
  end(ending: Pick<Thread, 'end' | 'cutReason'>): void;
}
