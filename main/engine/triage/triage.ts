// Groups many dumps by what they show.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Triage, TriageGroup } from '../../../shared/contract/triage.ts';
import type { OpenRequest, ReportProgress } from '../../../shared/input/ingest.ts';
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import { formatCount, plural } from '../../../shared/text/format.ts';
import type { ThreadDump } from '../../models/stacks.ts';
import { fileToOpen, isCapture } from '../capture/folder.ts';
import { explainShortage } from '../room.ts';
import { type Candidate, candidatesOf } from './candidates.ts';
import { DumpReader } from './dump-reader.ts';
import { groupOf } from './group.ts';

/** Where to look for the dumps' modules. */
export type ModuleSearch = Pick<OpenRequest, 'exe' | 'sysroot' | 'debugDirs'>;

const PROGRESS_INTERVAL_MS = 100;
const NO_DUMP: Problem = { message: 'it is neither a core nor a minidump.' };

function problemOf(thrown: unknown): Problem {
  const error = explainShortage(thrown);
  if (error instanceof InputError) return { message: error.message, remedy: error.remedy };
  if (error instanceof Error && 'syscall' in error) return { message: `${error.message}.` };
  return { message: `Stillframe itself failed (${String(error)}). Please report it.` };
}

async function readCandidate(
  { name, isFound }: Candidate,
  search: ModuleSearch,
  reader: DumpReader,
): Promise<ThreadDump | null> {
  if (isCapture(name)) return await reader.read({ ...search, file: resolve(fileToOpen(name)) });
  if (isFound && !statSync(name).isFile()) return null;
  return await reader.read({ ...search, file: resolve(name) });
}

/** `names` are files and folders. One that cannot be read is listed, and does not stop the others. */
export async function triage(
  names: string[],
  search: ModuleSearch,
  onProgress: ReportProgress = () => {},
): Promise<Triage> {
  const candidates = candidatesOf(names);
  const groups = new Map<string, TriageGroup>();
  const warnings = new Map<string, Triage['warnings'][number]>();
  const [unread, passedOver]: [Triage['unread'], string[]] = [[], []];

  function add(file: string, dump: ThreadDump): void {
    const own = groupOf(file, dump);
    if (!groups.get(own.signature)?.files.push(file)) groups.set(own.signature, own);
    for (const problem of dump.warnings)
      if (!warnings.get(problem.message)?.files.push(file))
        warnings.set(problem.message, { files: [file], problem });
  }

  let reportedMs = -Infinity;
  const reader = new DumpReader();
  try {
    // An executable that cannot be read is one failure, and not one for each dump.
    if (search.exe) await reader.plainExecutable(search.exe);
    for (const [done, candidate] of candidates.entries()) {
      const detail = `${formatCount(done)} of ${plural(candidates.length, 'file')}`;
      if (performance.now() - reportedMs > PROGRESS_INTERVAL_MS) {
        reportedMs = performance.now();
        onProgress({ phase: 'Reading dumps', fraction: done / candidates.length, detail });
      }
      const file = candidate.name;
      try {
        const dump = await readCandidate(candidate, search, reader);
        if (dump) add(file, dump);
        else if (candidate.isFound) passedOver.push(file);
        else unread.push({ file, problem: NO_DUMP });
      } catch (error) {
        unread.push({ file, problem: problemOf(error) });
      }
    }
  } finally {
    reader.close();
  }
  const sorted = [...groups.values()].sort((a, b) => b.files.length - a.files.length);
  return { groups: sorted, unread, passedOver, warnings: [...warnings.values()] };
}
