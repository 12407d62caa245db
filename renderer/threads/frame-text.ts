import type { Frame } from '../../shared/contract.ts';
import { METHOD_TEXTS } from '../../shared/threads.ts';

const TEXTS: Partial<Record<Frame['method'], string>> = METHOD_TEXTS;

/** Completes "This frame was found …", for a native frame. */
export function methodText({ method, inlined }: Frame): string | undefined {
  return inlined ? 'in the debug information' : TEXTS[method];
}

export function frameNote({ inlined, type, approximate }: Frame): string {
  const notes = [inlined && 'inlined', type === 'SIGNAL' && 'signal delivered', approximate && 'approximate'];
  return notes.filter(Boolean).join(' · ');
}
