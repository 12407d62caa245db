import type { Open } from '../format.ts';
import { openProcess } from '../common/process/open-process.ts';
import { readCoreFile } from './core-file.ts';

export const open: Open = (input) => openProcess(readCoreFile(input.file), input);
