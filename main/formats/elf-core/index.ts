import { isElf } from '../../debuginfo/elf.ts';
import type { Format } from '../format.ts';
import { openProcess } from '../process/open-process.ts';
import { readCoreFile } from './core-file.ts';

export const elfCore: Format = {
  id: 'elf-core',
  description: 'Linux core dumps',
  recognises: isElf,
  open: (input) => openProcess(readCoreFile(input.file), input),
};
