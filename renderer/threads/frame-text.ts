import type { Frame, FrameCycle } from '../../shared/contract.ts';
import { formatCount } from '../../shared/text/format.ts';
import { METHOD_TEXTS } from '../../shared/text/threads.ts';

const TEXTS: Partial<Record<Frame['method'], string>> = METHOD_TEXTS;

/** Completes "This frame was found …", for a native frame. */
export function methodText({ method, inlined }: Frame): string | undefined {
  return inlined ? 'by debug info' : TEXTS[method];
}

export function frameNote({ inlined, approximate, details }: Frame): string {
  const notes = [inlined && 'inlined', approximate && 'approximate'];
  return [...notes, ...(details ?? [])].filter(Boolean).join(' · ');
}

export const cycleBracket = ({ position, period }: FrameCycle): string =>
  period === 1 ? '' : position === 0 ? '┌' : position === period - 1 ? '└' : '│';

/** Only a cycle's first row has one. */
export function cycleNote(cycle: FrameCycle | null): string {
  if (cycle?.position !== 0) return '';
  return `${cycle.period === 1 ? 'this row comes' : `these ${cycle.period} rows come`} ${formatCount(cycle.times)} times`;
}
