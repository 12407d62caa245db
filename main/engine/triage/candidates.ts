// The files that may be dumps, among those that the user named and in their folders.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileToOpen, isCapture } from '../capture/folder.ts';

export interface Candidate {
  /** As the user gave it, or under the folder that they gave. */
  name: string;
  /** It was only found in a folder, so it need not be a dump. */
  isFound: boolean;
}

const BY_NUMBER = new Intl.Collator('en', { numeric: true });

function candidatesAt(name: string): Candidate[] {
  try {
    if (statSync(name).isDirectory() && !isCapture(name))
      return readdirSync(name)
        .sort(BY_NUMBER.compare)
        .map((entry) => ({ name: join(name, entry), isFound: true }));
  } catch {
    // Reading it will say what is wrong.
  }
  return [{ name, isFound: false }];
}

function identityOf({ name }: Candidate): string {
  try {
    return realpathSync.native(isCapture(name) ? fileToOpen(name) : name);
  } catch {
    return name;
  }
}

/** A file that is reached twice, as by a link called `latest`, counts once. */
export function candidatesOf(names: string[]): Candidate[] {
  const alike = Map.groupBy(names.flatMap(candidatesAt), identityOf);
  return [...alike.values()].map((all) => all.find(({ isFound }) => !isFound) ?? all[0]);
}
