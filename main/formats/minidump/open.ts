import type { Open } from '../format.ts';
import { openProcess } from '../common/process/open-process.ts';
import { readMinidump } from './minidump.ts';

export const open: Open = (input) => openProcess(readMinidump(input.file), input);
