// From the options of `note add` to what the note is about.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Subject, TraceQueries } from '../../shared/contract.ts';
import type { Stage } from '../../shared/input/ingest.ts';
import { type Anchor, WHOLE_TRACE } from '../../shared/notes/notes.ts';
import { InputError } from '../../shared/input/problems.ts';
import { findObject, findType } from './find.ts';
import { ALL } from './options.ts';
import { requireHeap } from './trace-command.ts';

export interface AnchorOptions {
  type?: string;
  id?: string;
  path?: string;
  thread?: string;
  frame?: string;
  line?: { file: string; line: number };
  range?: { start: number; end: number };
  reply?: string;
}

function parseLine(text: string): AnchorOptions['line'] {
  const [, file, line] = /^(.+):([1-9]\d{0,8})$/.exec(text) ?? [];
  if (!file) throw new InvalidArgumentError('Write it as FILE:LINE.');
  return { file, line: Number(line) };
}

function parseRange(text: string): AnchorOptions['range'] {
  const [, start, end] = /^(\d*\.?\d+)-(\d*\.?\d+)$/.exec(text) ?? [];
  if (!start || Number(start) > Number(end))
    throw new InvalidArgumentError('Write it as FROM-TO, in seconds.');
  return { start: Math.round(Number(start) * 1e9), end: Math.round(Number(end) * 1e9) };
}

export function addAnchorOptions(command: Command): void {
  const options = [
    new Option('--type <NAME>', 'on a type'),
    new Option('--id <ID>', 'on an object'),
    new Option('--path <ID>', 'on the path of holders that leads to an object'),
    new Option('--thread <ID>', 'on a thread, by its id or label'),
    new Option('--frame <FUNCTION>', 'on a frame'),
    new Option('--line <FILE:LINE>', 'on a source line').argParser(parseLine),
    new Option('--range <FROM-TO>', 'on a time range, in seconds').argParser(parseRange),
    new Option('--reply <ID>', 'in reply to a note'),
  ];
  for (const option of options)
    command.addOption(
      option.conflicts(options.filter((other) => other !== option).map((other) => other.name())),
    );
}

export const stageToAnchor = ({ type, id, path, line }: AnchorOptions): Stage =>
  (type ?? id ?? path ?? line) === undefined ? 'threads' : 'paths';

/** The first that has all that these notes are about, bands aside. */
export function stageToPlace(notes: { anchor: Anchor }[]): Stage {
  const kinds = new Set(notes.map(({ anchor }) => anchor.kind));
  if (kinds.has('set')) return 'sets';
  return kinds.isSubsetOf(new Set(['trace', 'range', 'thread', 'frame', 'binary', 'band']))
    ? 'threads'
    : 'paths';
}

function subjectOf(trace: TraceQueries, { type, id, path, thread, frame }: AnchorOptions): Subject | null {
  if (thread !== undefined) {
    const { rows } = trace.threads({ text: thread, offset: 0, limit: ALL });
    const found = rows.find((row) => row.id === thread || row.label === thread);
    if (found) return { kind: 'thread', thread: found.thread };
    throw new InputError(`no thread has the id or label ${thread}. "stillframe stacks" lists them.`);
  }
  if (frame !== undefined) {
    const hits = trace.search({ text: frame, limit: ALL }).filter(({ what }) => what === 'frame');
    const found = hits.find(({ name, fullName }) => name === frame || fullName === frame);
    if (found) return found.subject;
    throw new InputError(
      `no frame is called ${frame}.${hits.length > 0 ? ` Did you mean ${hits[0].name}?` : ''}`,
    );
  }
  if ((type ?? id ?? path) !== undefined) requireHeap(trace);
  if (type !== undefined) return findType(trace, type).subject;
  const object = id ?? path;
  return object === undefined ? null : { kind: 'object', object: findObject(trace, object) };
}

export function anchorFrom(trace: TraceQueries, options: AnchorOptions): Anchor {
  const { range, line, path } = options;
  if (range) return { ...WHOLE_TRACE, kind: 'range', range };
  if (line) {
    const found = trace.findLines(line);
    const files = [...new Set(found.map(({ file }) => file))];
    if (files.length === 1) return { ...WHOLE_TRACE, kind: 'line', location: found[0] };
    throw new InputError(
      files.length === 0
        ? `it names no source file ${line.file}.`
        : `several files fit ${line.file}. Use ${files.join(' or ')}.`,
    );
  }
  const subject = subjectOf(trace, options);
  if (!subject) return WHOLE_TRACE;
  const anchor = trace.anchorOf(subject);
  if (path === undefined) return anchor;
  const [{ subject: group }] = trace.place([{ ...anchor, kind: 'path' }]);
  return trace.anchorOf(group ?? subject);
}
