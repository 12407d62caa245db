import type { ThreadGroup, TraceQueries } from '../../../shared/contract.ts';
import { dim, type Line } from './text.ts';

/** What the first threads of a group are working on. */
export function* localLines(
  trace: TraceQueries,
  { threads, count }: Pick<ThreadGroup, 'threads' | 'count'>,
): Generator<Line> {
  const locals = trace.tellingLocals(threads.map(({ thread }) => thread));
  const having = threads.flatMap(({ id }, at) => (locals[at] ? [{ id, text: locals[at].text }] : []));
  for (const [text, same] of Map.groupBy(having, (one) => one.text)) {
    const ids = same.map(({ id }) => id).join(', ');
    yield [dim(count === 1 ? 'On its stack: ' : `On the stack of ${ids}: `), text];
  }
}
