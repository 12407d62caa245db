import type { FrameRecord, ThreadRecord } from '../../models/stacks.ts';
import { NAMED, type Tables } from './fields.ts';

export interface StackRows {
  frames: FrameRecord;
  threads: ThreadRecord;
}

export interface StackColumns {
  stackParent: Int32Array;
  stackFrame: Int32Array;
  stackRepeat: Int32Array;
}

export const STACK_TABLES: Tables<StackRows> = {
  frames: { ...NAMED, kind: 'text', function: 'text', address: 'text', type: 'text', method: 'text' },
  threads: {
    kind: 'text',
    id: 'text',
    label: 'text',
    state: 'text',
    stateText: 'text',
    cutReason: 'text',
    depth: 'number',
    stack: 'number',
    address: 'number',
  },
};
