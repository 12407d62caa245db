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
    kind: 'text',
    function: 'text',
    address: 'text',
    type: 'text',
    method: 'text',
    inlined: 'boolean',
    details: 'json',
    sharedName: 'text',
  },
  threads: {
    kind: 'text',
    id: 'text',
    label: 'text',
    state: 'text',
    stateText: 'text',
    crashed: 'boolean',
    end: 'text',
    cutReason: 'text',
    depth: 'number',
    stack: 'number',
    address: 'number',
    idle: 'boolean',
    lockWait: 'json',
  },
  crashes: { signal: 'text', meaning: 'text', faultAddress: 'text', thread: 'number', frame: 'number' },
  modules: {
    name: 'text',
    path: 'text',
    isExecutable: 'boolean',
    start: 'text',
    end: 'text',
    buildId: 'text',
    status: 'text',
    file: 'text',
    debugFile: 'text',
    symbols: 'text',
    lines: 'boolean',
    unwindTables: 'json',
    problem: 'text',
    remedy: 'text',
    inStacks: 'boolean',
  },
};
