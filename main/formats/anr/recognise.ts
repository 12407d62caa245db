import { PROCESS_START, splitLogLine, THREAD } from './syntax.ts';

/** How bug reports, logs and ANR reports start. Their threads may come much later. */
const WRAPPER =
  /^(?:== dumpstate: |-+ beginning of |DALVIK THREADS|------ VM TRACES|ANR in |Subject: .*(?:ANR|[Tt]imed out|Intent|executing service|ContentProvider))/;

export function isThreadDump(head: Buffer): boolean {
  return head
    .toString()
    .split(/[\r\n]/)
    .map(splitLogLine)
    .some(
      ({ line, source }) =>
        source !== null || [WRAPPER, PROCESS_START, THREAD].some((kind) => kind.test(line)),
    );
}
