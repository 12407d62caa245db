// What each native thread was doing.
import type { ThreadRecord } from '../../../models/stacks.ts';
import type { NativeThreads } from './native-threads.ts';

export type NativeState = Pick<ThreadRecord, 'label' | 'state' | 'stateText' | 'lockWait'>;

export const readNativeStates = ({ threads }: NativeThreads): NativeState[] =>
  threads.map(({ stack }) => ({ label: stack.thread.name, state: 'Native', stateText: 'in native code' }));
