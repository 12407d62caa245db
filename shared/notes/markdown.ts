import type { Placement } from '../contract/anchors.ts';
import { formatLocation } from '../text/format.ts';
import { anchorTitle, byline, GONE_HINT, type Note, presentAnchor, RIVAL_HINT } from './notes.ts';

/** Names from a trace must not turn into links, markup or mentions in a bug tracker. */
function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, gap] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${gap}${text.replace(/[\r\n]+/g, ' ')}${gap}${fence}`;
}

const escaped = (text: string): string =>
  text.replace(/[\\`*_[\]<>&#@!|~]/g, '\\$&').replace(/[\r\n]+/g, ' ');

/** The notes of a trace as one document. */
export function notesAsMarkdown(traceName: string, notes: (Note & { placement: Placement })[]): string {
  const sections = notes.flatMap((note) => {
    const { placement, rivalOf, replyTo, text } = note;
    const anchor = presentAnchor(note);
    const place = anchor.kind !== 'line' && placement.location;
    const remarks = [byline(note), rivalOf && RIVAL_HINT, placement.isGone && GONE_HINT];
    const signature = `_${escaped(remarks.filter(Boolean).join(' · '))}_`;
    if (replyTo) return ['### Reply', signature, text.trimEnd()];
    return [
      `## ${anchor.kind === 'trace' ? anchorTitle(anchor) : codeSpan(anchorTitle(anchor))}${place ? ` at ${codeSpan(formatLocation(place))}` : ''}`,
      signature,
      ...(anchor.names.length > 1 ? [codeSpan(anchor.names.join(' › '))] : []),
      text.trimEnd(),
    ];
  });
  return `${[`# Notes on ${codeSpan(traceName)}`, ...sections].join('\n\n')}\n`;
}
