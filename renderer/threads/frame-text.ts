import type { Frame } from '../../shared/contract.ts';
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
