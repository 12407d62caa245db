import type { InstructionName } from '../../shared/contract.ts';
import { InputError, unlessDamaged } from '../../shared/input/problems.ts';
import { lazy } from '../../shared/util/lazy.ts';
import { FORMATS } from '../formats/formats.ts';
import type { Contents, ProgramSource } from '../models/contents.ts';
import { memoize } from '../models/memoize.ts';
import type { Variables } from '../models/variables.ts';
import { keyOf } from '../store/library.ts';
import { identifyFiles } from './request-files.ts';
import { type Importer, openAlone, type OpenInput, barePath } from './open-input.ts';
import type { TraceData } from './trace-data.ts';

const CHANGED_SINCE = 'it has changed since it was analysed.';

/** For a process that starts before it is told its trace. */
export const loadEveryFormat = (): Promise<unknown> => Promise.all(FORMATS.map((format) => format.load()));

/** The dump that a trace was made from, opened when an object's contents are first wanted. */
export class Original {
  private readonly data: TraceData;
  private readonly importer: Importer;
  private readonly source: (() => ProgramSource) | undefined;
  private input?: OpenInput;
  private opened?: { contents: (withSource: boolean) => Contents | null; variables: () => Variables | null };

  /** Loads the format's code now, since queries cannot wait for it. */
  static async of(data: TraceData, source?: () => ProgramSource): Promise<Original> {
    const [{ format: id }] = data.rows('origin');
    const [format] = FORMATS.filter((candidate) => candidate.id === id);
    return new Original(data, { id, open: await format.load() }, source);
  }

  private constructor(data: TraceData, importer: Importer, source?: () => ProgramSource) {
    this.source = source;
    this.data = data;
    this.importer = importer;
  }

  /** These two are null if the format has none, and throw an InputError if the dump has gone or changed. */
  contents(withSource = true): Contents | null {
    return this.open().contents(withSource);
  }

  variables(): Variables | null {
    return this.open().variables();
  }

  /** Also null if the recording has gone or changed, since an address is enough to show. */
  instructionAt(module: string, address: number): InstructionName | null {
    return unlessDamaged(() => {
      this.open();
      return this.input?.snapshot.instructionAt?.(module, address) ?? null;
    });
  }

  private open(): NonNullable<Original['opened']> {
    if (this.opened !== undefined) {
      this.input?.checkUnchanged();
      return this.opened;
    }
    this.close();
    // The log of a program that still runs goes on changing, and has no part in the contents.
    const request = { ...this.data.rows('origin')[0].request, eventlog: undefined };
    const [looks, { path }] = [identifyFiles(request), this.data.file];
    if (looks[0].key !== keyOf(path)) throw new InputError(CHANGED_SINCE);
    this.input = openAlone(request, this.importer, looks);
    if (barePath(this.input.tracePath) !== barePath(path)) throw new InputError(CHANGED_SINCE);
    const { snapshot } = this.input;
    return (this.opened = {
      contents: memoize(
        Infinity,
        (withSource: boolean) => snapshot.contents?.(this.data, withSource ? this.source : undefined) ?? null,
      ),
      variables: lazy(() => snapshot.variables?.() ?? null),
    });
  }

  close(): void {
    this.input?.close();
    this.input = undefined;
  }
}
