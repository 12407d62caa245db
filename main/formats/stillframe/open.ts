// A trace that someone shared. It holds the models alone, and is analysed like any other input.
import type { Finding } from '../../../shared/contract.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { PortableReader } from '../../store/portable/reader.ts';
import type { Input } from '../format.ts';
import { check } from './checks.ts';
import { readHeap, sharedContents } from './heap.ts';
import { readThreads } from './threads.ts';
import { readTimeline } from './timeline.ts';

function carriedFindings(file: PortableReader): Finding[] {
  const findings = file.table('findings');
  const subjects = findings
    .flatMap((finding) => [finding, ...finding.evidence])
    .map(({ subject }) => subject);
  check(
    subjects.every((subject) => subject?.kind !== 'object' || subject.object < file.length('site')),
    'findings',
  );
  return findings;
}

function snapshotOf(file: PortableReader): Snapshot {
  const traces = file.table('trace');
  check(traces.length === 1, 'tables');
  const [{ facts, original, earlier, notesVersion, withValues, withSource }] = traces;
  return {
    dependencies: [],
    describe: () => ({
      facts,
      warnings: file.table('warnings').map(({ message, nativeOnly }) => ({ message, nativeOnly })),
    }),
    readThreads: () => readThreads(file),
    ...(file.table('heap').length > 0 && {
      heapSize: () => ({ objects: file.length('site'), references: file.length('edgeTarget') }),
      readHeap: () => readHeap(file),
      contents: () => sharedContents(file),
    }),
    ...(file.table('timeline').length > 0 && { readTimeline: ({ sink }) => readTimeline(file, sink) }),
    shared: {
      origin: { original, withValues, withSource },
      earlier,
      notesVersion,
      notes: () => file.table('notes'),
      sources: () => file.table('sources'),
      findings: () => carriedFindings(file),
    },
    close: () => file.close(),
  };
}

export function open(input: Input): Snapshot {
  const file = new PortableReader(input.file.path);
  try {
    return snapshotOf(file);
  } catch (error) {
    file.close();
    throw error;
  }
}
