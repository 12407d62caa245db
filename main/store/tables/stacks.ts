import type { LoadedModule } from '../../../shared/contract.ts';
import type { CrashRecord, FrameRecord, ThreadRecord } from '../../models/stacks.ts';
import { NAMED, type Tables } from './fields.ts';

export interface StackRows {
  frames: FrameRecord;
  threads: ThreadRecord;
  crashes: CrashRecord;
  modules: LoadedModule;
}

export interface StackColumns {
  stackParent: Int32Array;
  stackFrame: Int32Array;
  stackRepeat: Int32Array;
}

export const STACK_TABLES: Tables<StackRows> = {
  frames: {
    ...NAMED,
    kind: 'value',
    function: 'value',
    address: 'value',
    type: 'value',
    method: 'value',
    inlined: 'value',
    details: 'value',
    sharedName: 'value',
  },
  threads: {
    kind: 'value',
    id: 'value',
    label: 'value',
    state: 'value',
    stateText: 'value',
    crashed: 'value',
    end: 'value',
    cutReason: 'value',
    depth: 'value',
    stack: 'value',
    address: 'value',
    idle: 'value',
    lockWait: 'value',
  },
  crashes: { signal: 'value', meaning: 'value', faultAddress: 'value', thread: 'value', frame: 'value' },
  modules: {
    name: 'value',
    path: 'value',
    isExecutable: 'value',
    start: 'value',
    end: 'value',
    buildId: 'value',
    status: 'value',
    file: 'value',
    debugFile: 'value',
    symbols: 'value',
    lines: 'value',
    unwindTables: 'value',
    problem: 'value',
    remedy: 'value',
    inStacks: 'value',
  },
};
