import { type Command, InvalidArgumentError } from 'commander';
import type { Placement, TraceQueries } from '../../../shared/contract.ts';
import { formatLocation, plural } from '../../../shared/text/format.ts';
import type { Stage } from '../../../shared/input/ingest.ts';
import {
  anchorTitle,
  byline,
  GONE_HINT,
  mergeSentence,
  type Note,
  presentAnchor,
  replyOn,
  RIVAL_HINT,
  UNPROVEN_HINT,
} from '../../../shared/notes/notes.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { OpenTrace } from '../../engine/engine.ts';
import type { Notebook, NotesDatabase } from '../../engine/notes/notebooks.ts';
import { inputPath, isPipe } from '../input-path.ts';
import { hintAtMerging } from '../merge-hint.ts';
import {
  addAnchorOptions,
  anchorFrom,
  type AnchorOptions,
  stageToAnchor,
  stageToPlace,
} from '../note-anchor.ts';
import { addTraceOptions, type TraceOptions } from '../options.ts';
import { placeFields } from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { printJson, printLines } from '../print/output.ts';
import { ProgressLine } from '../print/progress.ts';
import { bold, cyan, dim, type Line, yellow } from '../print/text.ts';
import { printAnswer, warningsOf, withTrace } from '../trace-command.ts';

interface Options extends TraceOptions, AnchorOptions {
  author?: string;
  markdown?: boolean;
}

interface Desk {
  trace: OpenTrace;
  notebook: Notebook;
  database: NotesDatabase;
  author: () => string;
  /** Reads a large input whole, so that its notes go by all of it. */
  settle: (trace: OpenTrace) => void;
}

type PlacedNote = Note & { placement: Placement };

const SHORT_ID = 8;
const AUTHOR = [
  '--author <NAME>',
  'who writes (default: STILLFRAME_AUTHOR, the name set in the window, or git’s)',
] as const;

function withNotes(
  file: string,
  stage: Stage,
  options: Options,
  use: (desk: Desk) => Promise<void>,
): Promise<void> {
  return withTrace(file, stage, options, async (trace) => {
    const [{ Notebook, NotesDatabase }, { authorName }, finding] = await Promise.all([
      import('../../engine/notes/notebooks.ts'),
      import('../../engine/notes/author.ts'),
      import('../../engine/notes/finding.ts'),
    ]);
    const database = new NotesDatabase();
    const notebook = new Notebook(database, trace.identity().fingerprint);
    const author = (): string => authorName(database, options.author);
    const settle = (opened: OpenTrace): void => {
      const progress = new ProgressLine();
      try {
        finding.settle(database, opened.identity(), (now) => progress.show(now));
      } finally {
        progress.clear();
      }
    };
    await use({ trace, notebook, database, author, settle }).finally(() => database.close());
  });
}

function confirm(trace: TraceQueries, { json }: Options, fields: object, sentence: string): Promise<void> {
  return json ? printJson({ ...fields, warnings: warningsOf(trace.info()) }) : printLines([[sentence]]);
}

/** The start of an id will do. */
function noteWith(notebook: Notebook, start: string): Note {
  const found = notebook.everything().filter(({ id }) => id.startsWith(start));
  if (found.length === 1) return found[0];
  throw new InputError(
    `${found.length > 0 ? 'several notes fit' : 'it has no note'} ${start}. "stillframe note list" gives the ids.`,
  );
}

function parseText(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.');
  return text;
}

export function addNoteCommand(program: Command): void {
  const note = program.command('note').description('write, read and merge notes on a trace');
  const subcommand = (name: string, description: string): Command =>
    addTraceOptions(
      note.command(name).description(description).argument('<FILE>', 'a snapshot, profile or shared trace'),
    );
  const optionsOf = (command: Command): Options => command.optsWithGlobals<Options>();

  const add = subcommand('add', 'write a note, on the whole trace unless an option says otherwise')
    .argument('<TEXT>', 'Markdown', parseText)
    .option(...AUTHOR);
  addAnchorOptions(add);
  add.action((file: string, text: string) => addNote(file, text, optionsOf(add)));

  const list = subcommand('list', 'show the notes').option(
    '--markdown',
    'as one document, for a bug tracker',
  );
  list.action((file: string) => listNotes(file, optionsOf(list)));

  const edit = subcommand('edit', 'replace the text of a note')
    .argument('<ID>')
    .argument('<TEXT>', 'Markdown', parseText)
    .option(...AUTHOR);
  edit.action((file: string, start: string, text: string) =>
    withNotes(file, 'threads', optionsOf(edit), ({ trace, notebook, author }) => {
      const { id } = noteWith(notebook, start);
      notebook.edit(id, text, author());
      return confirm(trace, optionsOf(edit), { id }, `Changed note ${id.slice(0, SHORT_ID)}.`);
    }),
  );

  for (const [name, description, done] of [
    ['remove', 'delete a note', 'Deleted note %. "stillframe note restore" brings it back.'],
    ['restore', 'bring back a deleted note', 'Restored note %.'],
  ]) {
    const command = subcommand(name, description).argument('<ID>');
    command.action((file: string, start: string) =>
      withNotes(file, 'threads', optionsOf(command), ({ trace, notebook }) => {
        const { id } = noteWith(notebook, start);
        notebook.setDeleted(id, name === 'remove');
        return confirm(trace, optionsOf(command), { id }, done.replace('%', id.slice(0, SHORT_ID)));
      }),
    );
  }

  const merge = subcommand('merge', 'bring in the notes of a copy that came back').argument(
    '<OTHER>',
    'a .stillframe file of the same snapshot',
  );
  merge.action((file: string, other: string) => mergeFrom(file, other, optionsOf(merge)));
}

function addNote(file: string, text: string, options: Options): Promise<void> {
  return withNotes(file, stageToAnchor(options), options, ({ trace, notebook, author, settle }) => {
    const about =
      options.reply === undefined
        ? { anchor: anchorFrom(trace, options), view: null }
        : replyOn(noteWith(notebook, options.reply));
    const added = notebook.add({ text, ...about }, author());
    settle(trace);
    const sentence = `Added note ${added.id.slice(0, SHORT_ID)}: ${anchorTitle(added.anchor)}.`;
    return confirm(trace, options, { id: added.id, text, author: added.author }, sentence);
  });
}

function mergeFrom(file: string, other: string, options: Options): Promise<void> {
  return withNotes(file, 'threads', options, ({ trace, notebook, database, settle }) => {
    settle(trace);
    const before = notebook.list();
    return withTrace(other, 'threads', options, async (returned) => {
      const { mergeNotes } = await import('../../engine/notes/merging.ts');
      settle(returned);
      const report = mergeNotes(database, trace.identity(), returned.identity(), before);
      await confirm(trace, options, report, mergeSentence(report));
    });
  });
}

async function listNotes(given: string, options: Options): Promise<void> {
  // It is opened more than once.
  const file = isPipe(given) ? await inputPath(given) : given;
  return await withNotes(file, 'threads', options, async ({ trace: opened, notebook, database }) => {
    const notes = notebook.list();
    const { hasUnproven } = await import('../../engine/notes/finding.ts');
    const warnings = notes.length > 0 && hasUnproven(database, notebook.fingerprint) ? [UNPROVEN_HINT] : [];
    if (!options.json) await hintAtMerging(file, opened.identity());
    if (notes.some(({ anchor }) => anchor.kind === 'band'))
      await withTrace(file, 'timeline', options, async () => {});
    return withTrace(file, stageToPlace(notes), options, (trace) => {
      if (options.markdown && !options.json) return printLines(linesOf(trace.notesMarkdown().trimEnd()));
      const placements = trace.place(notes.map(({ anchor }) => anchor));
      const placed = notes.map((note, at) => ({ ...note, placement: placements[at] }));
      return printAnswer(file, trace, options, (queries) => ({
        json: () => ({ notes: placed.values().map(noteJson) }),
        text: () => notesText(queries, placed),
        warnings,
      }));
    });
  });
}

const linesOf = (text: string, margin = ''): Line[] =>
  text.split(/\r?\n/).map((line) => [margin, line.replaceAll('\t', '    ')]);

function noteJson({
  id,
  text,
  author,
  created,
  editor,
  edited,
  anchor,
  rivalOf,
  replyTo,
  placement,
}: PlacedNote): object {
  const on = {
    kind: anchor.kind,
    title: anchorTitle(presentAnchor({ anchor, placement })),
    ...placeFields(placement),
    gone: placement.isGone,
  };
  return { id, text, author, created, editor, edited, rivalOf, replyTo, on };
}

function* notesText(trace: TraceQueries, notes: PlacedNote[]): Generator<Line> {
  yield [
    notes.length > 0 ? `${plural(notes.length, 'note')}.` : 'No notes yet. "stillframe note add" writes one.',
  ];
  for (const note of notes) {
    const { location, isGone } = note.placement;
    const place = location && note.anchor.kind !== 'line' ? `  ${formatLocation(location)}` : '';
    yield* [
      [],
      [bold(anchorTitle(presentAnchor(note))), cyan(place)],
      [
        dim(`${note.id.slice(0, SHORT_ID)} · ${byline(note)}`),
        dim(note.replyTo ? ` · reply to ${note.replyTo.slice(0, SHORT_ID)}` : ''),
      ],
    ];
    if (note.rivalOf) yield [yellow(RIVAL_HINT)];
    if (isGone) yield [yellow(GONE_HINT)];
    yield* linesOf(note.text, '  ');
    yield* excerpt(trace, location);
  }
}
