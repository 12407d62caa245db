import type { Format } from '../format.ts';
import { opensProfile } from '../profile/format.ts';
import { jsonKind } from '../profile/json-kind.ts';
import { readCpuProfile, readHeapProfile } from './read.ts';

export const v8CpuProfile: Format = {
  id: 'cpuprofile',
  description: 'V8 CPU profiles',
  recognises: (_, file) => jsonKind(file) === 'cpuprofile',
  open: opensProfile('V8 CPU profile', readCpuProfile),
};

export const v8HeapProfile: Format = {
  id: 'heapprofile',
  description: 'V8 heap profiles',
  recognises: (_, file) => jsonKind(file) === 'heapprofile',
  open: opensProfile('V8 sampling heap profile', readHeapProfile),
};
