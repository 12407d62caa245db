import type { Format } from '../format.ts';
import { openProcess } from '../process/open-process.ts';
import { readMinidump } from './minidump.ts';

export const minidump: Format = {
  id: 'minidump',
  description: 'minidumps',
  recognises: (head) => head.toString('latin1', 0, 4) === 'MDMP',
  open: (input) => openProcess(readMinidump(input.file), input),
};
