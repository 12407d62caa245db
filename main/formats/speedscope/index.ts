import type { Format } from '../format.ts';
import { opensProfile } from '../profile/format.ts';
import { jsonKind } from '../profile/json-kind.ts';
import { readSpeedscope } from './read.ts';

export const speedscope: Format = {
  id: 'speedscope',
  description: 'speedscope files',
  recognises: (_, file) => jsonKind(file) === 'speedscope',
  open: opensProfile('speedscope profile', readSpeedscope),
};
