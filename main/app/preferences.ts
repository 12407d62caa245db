import { readFile, rename, writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { type Settings, THEMES } from '../../shared/desktop/settings.ts';

const REMEMBERED_TRACES = 100;

// Source settings belong to one trace: another program's `Main.hs` would be a wrong answer.
const traceSchema = z.object({
  request: z.object({
    file: z.string(),
    exe: z.string().optional(),
    eventlog: z.string().optional(),
    sysroot: z.string().optional(),
    debugDirs: z.array(z.string()).optional(),
  }),
  sources: z.object({
    folders: z.array(z.string()),
    mappings: z.array(z.object({ from: z.string(), to: z.string() })),
    choices: z.record(z.string(), z.string()),
  }),
});
const boundsSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() });
const storedSchema = z.object({
  editor: z.string().nullable().default(null),
  theme: z.enum(THEMES).catch('system'),
  symbolFolders: z.array(z.string()).catch(() => []),
  window: z.object({ bounds: boundsSchema, isMaximized: z.boolean() }).nullable().catch(null),
  traces: z.array(traceSchema).default(() => []),
});

export type RememberedTrace = z.infer<typeof traceSchema>;
type Stored = z.infer<typeof storedSchema>;

/** The recent traces with their options, and the settings, kept in one small file. */
export class Preferences {
  readonly #path: string;
  readonly #stored: Stored;
  #writing: Promise<void> = Promise.resolve();

  private constructor(path: string, stored: Stored) {
    this.#path = path;
    this.#stored = stored;
  }

  /** A missing or damaged file gives the defaults: it must not stop the app from starting. */
  static async load(path: string): Promise<Preferences> {
    const stored = await readFile(path, 'utf8')
      .then((text) => storedSchema.parse(JSON.parse(text)))
      .catch(() => storedSchema.parse({}));
    return new Preferences(path, stored);
  }

  get settings(): Settings {
    const { editor, theme, symbolFolders } = this.#stored;
    return { editor, theme, symbolFolders };
  }

  /** Where the window was when it last closed. */
  get window(): Stored['window'] {
    return this.#stored.window;
  }

  change(changed: Partial<Omit<Stored, 'traces'>>): void {
    Object.assign(this.#stored, changed);
    this.#save();
  }

  /** Newest first. */
  get files(): string[] {
    return this.#stored.traces.map(({ request }) => request.file);
  }

  recall(file: string): RememberedTrace | undefined {
    return this.#stored.traces.find(({ request }) => request.file === file);
  }

  remember(trace: RememberedTrace): void {
    this.#stored.traces = [trace, ...this.#without(trace.request.file)].slice(0, REMEMBERED_TRACES);
    this.#save();
  }

  forget(file: string): void {
    this.#stored.traces = this.#without(file);
    this.#save();
  }

  /** Resolves once every change so far is on disk. */
  saved(): Promise<void> {
    return this.#writing;
  }

  #without(file: string): RememberedTrace[] {
    return this.#stored.traces.filter(({ request }) => request.file !== file);
  }

  #save(): void {
    const partial = `${this.#path}.partial`;
    this.#writing = this.#writing
      .then(() => writeFile(partial, JSON.stringify(this.#stored, null, 2), { mode: 0o600 }))
      .then(() => rename(partial, this.#path))
      .catch(console.error);
  }
}
