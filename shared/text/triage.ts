// The sentences of a triage, for the terminal and the window alike.
import type { Triage, TriageGroup } from '../contract/triage.ts';
import { plural } from './format.ts';

export const dumpCount = ({ groups }: Triage): number =>
  groups.reduce((sum, { files }) => sum + files.length, 0);

export function triageText(triage: Triage): string {
  const { groups, unread } = triage;
  const read =
    groups.length > 0
      ? `${plural(dumpCount(triage), 'dump')} in ${plural(groups.length, 'group')}.`
      : `No core or minidump was ${unread.length > 0 ? 'read' : 'found'}.`;
  return unread.length > 0 ? `${read} ${plural(unread.length, 'file')} could not be read.` : read;
}

export function passedOverText({ passedOver }: Triage): string {
  return `Passed over: ${plural(passedOver.length, 'other file or folder', 'other files or folders')}.`;
}

/** "3 dumps of shop". */
export function groupSize({ files, program }: TriageGroup): string {
  return plural(files.length, 'dump') + (program === null ? '' : ` of ${program}`);
}

/** "core.1 and 4 others". */
export function someFiles([first, ...others]: string[]): string {
  return others.length > 0 ? `${first} and ${plural(others.length, 'other')}` : first;
}
