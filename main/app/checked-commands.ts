// Types do not cross a process boundary, so what the page passes to each command is checked here.
import { z } from 'zod';
import { ACTION_IDS, MAIN_ACTIONS } from '../../shared/desktop/actions.ts';
import type { TreeRef } from '../../shared/contract.ts';
import { LOCATED_KINDS, type DesktopCommands, type Sought } from '../../shared/desktop/commands.ts';
import { THEMES } from '../../shared/desktop/settings.ts';
import { EXPORT_FORMATS, type ExportFormat } from '../../shared/exports/formats.ts';
import { ANCHOR_KINDS } from '../../shared/notes/notes.ts';
import type { SourceLocation } from '../../shared/source/location.ts';
import { LOCATORS } from './locate.ts';

const tab = z.int();
const text = z.string();
const sought = z.enum(Object.keys(LOCATORS) as Sought[]);
const position = z.object({ path: text, line: z.int(), column: z.int() });

const noteDraft = z.object({
  text,
  anchor: z.object({
    kind: z.enum(ANCHOR_KINDS),
    names: z.array(text),
    id: text.nullable(),
    module: text.nullable(),
    location: z.custom<SourceLocation>(shaped({ file: text, line: z.number() })).nullable(),
    range: z.object({ start: z.number(), end: z.number() }).nullable(),
  }),
  view: text.nullable(),
  replyTo: text.regex(/^[\da-f]{16}$/).nullish(),
});

const exportOrder = z.object({
  format: z.enum(Object.keys(EXPORT_FORMATS) as ExportFormat[]),
  withValues: z.boolean(),
  withSource: z.boolean(),
  // These go unread to the export's own process, and name nothing outside the trace.
  tree: z.custom<TreeRef>(shaped({ kind: text })).optional(),
  zoom: z.array(text).optional(),
  withOtherGraphs: z.boolean().optional(),
  table: z
    .union([
      z.object({ sql: text, shown: z.custom<[]>(Array.isArray).optional() }),
      z.object({ rows: z.custom<[]>(Array.isArray) }),
    ])
    .optional(),
});

function shaped(fields: z.ZodRawShape): (value: unknown) => boolean {
  const schema = z.object(fields);
  return (value) => schema.safeParse(value).success;
}

const NOTHING = z.tuple([]);
const TAB = z.tuple([tab]);
const TEXT = z.tuple([text]);
const TAB_AND_TEXT = z.tuple([tab, text]);

const ARGUMENTS: { [Name in keyof DesktopCommands]: z.ZodType<Parameters<DesktopCommands[Name]>> } = {
  state: NOTHING,
  openRecent: TEXT,
  forgetRecent: TEXT,

  activate: z.tuple([tab.nullable()]),
  close: TAB,
  cancel: TAB,
  resume: TAB,
  locate: z.tuple([tab, sought]),
  forgetLocated: z.tuple([tab, z.enum(LOCATED_KINDS), text]),
  detachEventlog: TAB,
  connect: TAB,
  restartQueries: TAB,

  triage: TAB,
  openTriaged: TAB_AND_TEXT,

  compareWithTab: z.tuple([tab, tab]),
  compareWithFile: TAB,
  retryComparison: z.tuple([tab, sought.optional()]),
  swapComparison: TAB,
  stopComparing: TAB,

  addSourceFolder: TAB,
  removeSourceFolder: TAB_AND_TEXT,
  addMapping: TAB_AND_TEXT,
  removeMapping: TAB_AND_TEXT,
  chooseSource: z.tuple([tab, text, text]),
  forgetSourceChoices: TAB,
  openInEditor: z.tuple([tab, position]),

  runAction: z.tuple([z.enum(MAIN_ACTIONS)]),
  enableActions: z.tuple([z.array(z.enum(ACTION_IDS))]),
  showContextMenu: z.tuple([z.array(text.nullable()), z.object({ x: z.number(), y: z.number() })]),

  setTheme: z.tuple([z.enum(THEMES)]),
  chooseEditor: NOTHING,
  forgetEditor: NOTHING,
  addSymbolFolder: NOTHING,
  removeSymbolFolder: TEXT,
  libraryContents: NOTHING,
  setMaxLibraryBytes: z.tuple([z.int().nonnegative()]),
  clearLibrary: NOTHING,

  notes: TAB,
  addNote: z.tuple([tab, noteDraft]),
  editNote: z.tuple([tab, text, text, text]),
  setNoteDeleted: z.tuple([tab, text, z.boolean()]),
  setAuthor: TEXT,
  mergeNotes: TAB,
  mergeIntoOriginal: TAB,
  openLink: TEXT,
  copyText: TEXT,

  exportTrace: z.tuple([tab, exportOrder]),
  cancelExport: TAB,
  runSql: TAB_AND_TEXT,
  cancelSql: TAB,
  searchValues: z.tuple([tab, text.min(1)]),
  cancelValueSearch: TAB,
  saveValue: z.tuple([tab, z.int().nonnegative()]),
};

/** The page's commands and nothing else: neither the menu's, nor what every object inherits. */
export function checked(commands: DesktopCommands): DesktopCommands {
  const entries = Object.entries(ARGUMENTS).map(([name, schema]) => [
    name,
    (...args: unknown[]): unknown => {
      if (!schema.safeParse(args).success) throw new TypeError(`${name} does not take those arguments.`);
      return (commands[name as keyof DesktopCommands] as (...given: unknown[]) => unknown)(...args);
    },
  ]);
  return Object.setPrototypeOf(Object.fromEntries(entries), null) as DesktopCommands;
}
