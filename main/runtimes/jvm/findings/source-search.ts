// A heap dump does not say where a thread was started. Its name often does: the program gave it, or the JDK's class.
import type { Finding } from '../../../../shared/contract.ts';
import { searchByHolder } from '../../../analysis/findings/source/holders.ts';
import {
  Lines,
  MAX_LINES,
  type Program,
  type SourceSearch,
  type Use,
} from '../../../analysis/findings/source/lines.ts';

/** Fewer threads are more likely one pool, and no leak. */
const MIN_LEAKED_THREADS = 20;
/** The same where a `ThreadLocal` already explains their memory. */
const MIN_BESIDE_KEY = 50;
const MAX_FILES = 2000;
const MIN_NAME_CHARACTERS = 3;

const POOL =
  /\b(Executors\.new\w*(?:ThreadPool|ThreadExecutor|ScheduledExecutor)|new (?:Scheduled)?ThreadPoolExecutor)\s*\(/;
const NAMING = /\b(\w*(?:Thread|Timer|[Nn]ame|[Ff]actory)\w*|super)\s*\(/;
/** By the names that the JDK gives. */
const MAKERS: [name: RegExp, call: RegExp][] = [
  [/^pool-\d+-thread-\d+$/, POOL],
  [/^Timer-\d+$/, /\b(new Timer)\s*\(/],
  [/^Thread-\d+$/, /\b(new Thread|extends Thread)\b/],
  [/^HttpClient-\d+-/, /\b(HttpClient\.new\w+)\s*\(/],
  [/^ForkJoinPool-\d+-/, /\b(new ForkJoinPool|Executors\.newWorkStealingPool)\s*\(/],
];

/** What is made once, at the start or for a class, is least likely to be what there are too many of. */
function suspicion(lines: Lines, { location }: Use): number {
  const isOnce = /\bstatic\b/.test(lines.all[location.line - 1]);
  const isStart = lines.all.some((line) => /\bvoid main\s*\(/.test(line));
  const isEnded = lines.all.some((line) => /\.(?:shutdown\w*|cancel)\s*\(/.test(line));
  return -4 * Number(isOnce) - 2 * Number(isStart) - Number(isEnded);
}

function searchFor(label: string): ((lines: Lines) => Use[]) | null {
  const maker = MAKERS.find(([name]) => name.test(label));
  if (maker)
    return (lines) => lines.matching(maker[1], (word) => `has ${word}, which gives threads such names`);
  const start = /^\p{L}+/u.exec(label)?.[0] ?? '';
  // The name may be the user's data, so the sentence does not quote it.
  if (start.length < MIN_NAME_CHARACTERS) return null;
  return (lines) => {
    const naming = lines.matchingBeside(
      start,
      NAMING,
      (word) => `has ${word} and the start of the threads’ names`,
    );
    const pools =
      naming.length > 0
        ? lines.matching(POOL, (word) => `has ${word}, in the file that names the threads`)
        : [];
    return [...pools, ...naming];
  };
}

/** The lines that may have started a thread, the likeliest first. */
function threadStarts(thread: number, program: Program): Use[] {
  const search = searchFor(program.threadLabel(thread) ?? '');
  if (!search) return [];
  return program
    .files()
    .slice(0, MAX_FILES)
    .flatMap((file) => {
      const lines = new Lines(file, program.source);
      return search(lines).map((use) => ({ use, rank: suspicion(lines, use) }));
    })
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_LINES)
    .map(({ use }) => use);
}

/** One of the threads of a finding that is about how many there are. */
function leakedThread({
  rule,
  kind,
  threads,
  heapClaims,
  holderName,
  evidence,
}: Finding): number | undefined {
  if (rule === 'stuck-threads')
    return kind === 'deadlock' || (threads?.length ?? 0) < MIN_LEAKED_THREADS ? undefined : threads?.[0];
  const held = heapClaims?.find((claim) => claim.claim === 'charged')?.held ?? [];
  if (
    held.filter(({ holder }) => holder.by === 'thread').length <
    (holderName ? MIN_BESIDE_KEY : MIN_LEAKED_THREADS)
  )
    return undefined;
  return evidence.flatMap(({ subject }) => (subject?.kind === 'thread' ? subject.thread : [])).at(0);
}

export function searchForThreadStarts(finding: Finding, program: Program): SourceSearch | null {
  const thread = leakedThread(finding);
  if (thread === undefined) return null;
  const byHolder = searchByHolder(finding, program);
  return {
    uses: [...threadStarts(thread, program), ...byHolder.uses],
    replacesLine: finding.kind === 'contention' ? !finding.location : byHolder.replacesLine,
  };
}
