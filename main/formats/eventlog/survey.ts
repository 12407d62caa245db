// What must be known before a log is read in time order: a definition can come after its uses.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import { FloatList, IntList } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import type { Run } from '../../models/snapshot.ts';
import type { BreakdownLetter } from '../common/ghc-profile/bands.ts';
import { type CostCentre, type InfoTable, isReturnPoint } from '../common/ghc-profile/code.ts';
import type { Header } from './header.ts';
import * as kinds from './kinds.ts';
import { type Layout, Scan } from './scan.ts';

/** By the number in the event that starts a heap profile. */
const LETTERS = [undefined, 'c', 'm', 'd', 'y', 'r', 'b', 'T', 'i', 'e'] as const;

const MAX_RETURN_POINTS = 200;

/** A large program defines millions of info tables and uses few, so only their file offsets are kept. */
class Definitions {
  private readonly file: ByteSource;
  private readonly keys = new PairIndex();
  private readonly offsets = new FloatList();
  private readonly lengths = new IntList();
  private readonly sorted = lazy(() => {
    const { firsts, seconds } = this.keys;
    return Float64Array.from(
      firsts.toColumn(),
      (high, at) => (high >>> 0) * 2 ** 32 + (seconds.values[at] >>> 0),
    ).sort();
  });

  constructor(file: ByteSource) {
    this.file = file;
  }

  add(high: number, low: number, offset: number, length: number): number {
    const entry = this.keys.intern(high | 0, low | 0);
    if (entry < this.offsets.length) return entry;
    this.offsets.push(offset);
    this.lengths.push(length);
    return entry;
  }

  /** Empty if the key is not defined. */
  strings(high: number, low: number): string[] {
    const entry = this.add(high, low, 0, 0);
    const bytes = readRange(this.file, this.offsets.values[entry], this.lengths.values[entry]);
    return bytes.length === 0 ? [] : bytes.toString().split('\0');
  }

  /** The defined keys below one, nearest first. */
  *below(high: number, low: number): Generator<[high: number, low: number]> {
    const sorted = this.sorted();
    for (let at = firstIndex(sorted.length, (at) => sorted[at] >= high * 2 ** 32 + low) - 1; at >= 0; at--)
      yield [Math.floor(sorted[at] / 2 ** 32), sorted[at] % 2 ** 32];
  }
}

export class Survey {
  readonly file: ByteSource;
  readonly header: Header;
  readonly layout: Layout;
  readonly threadLabels = new Map<number, string>();
  /** `GHC-9.10.3 rts_thr`. */
  runtime: string | null = null;
  /** Null unless a heap profile was asked for. */
  letter: BreakdownLetter | null = null;
  /** In nanoseconds. */
  tick: number | null = null;
  hasGcStatistics = false;
  readonly run: Run = { program: null, pid: null };
  private readonly costCentres: Definitions;
  private readonly infoTables: Definitions;

  constructor(file: ByteSource, header: Header, onProgress: ReportProgress) {
    this.file = file;
    this.header = header;
    this.costCentres = new Definitions(file);
    this.infoTables = new Definitions(file);
    this.layout = new Scan(file, header, this.notice).run((offset) =>
      onProgress({ phase: 'Finding events', fraction: offset / file.size }),
    );
  }

  costCentre(id: number): CostCentre {
    const [label = `cost centre ${id}`, module = '', place = ''] = this.costCentres.strings(0, id);
    return { label, module, place };
  }

  /** Takes the two halves of its key. */
  infoTable(high: number, low: number): InfoTable | null {
    const strings = this.infoTables.strings(high, low);
    const [symbol, closureType, type, label, module, place] = strings;
    return strings.length < 6
      ? null
      : { symbol, closureType: Number(closureType), type, label, module, place };
  }

  /** A function's return points follow its own info table, so this finds the one that a frame most likely is in. */
  ownerOf(high: number, low: number, module: string): InfoTable | null {
    for (const key of this.infoTables.below(high, low).take(MAX_RETURN_POINTS)) {
      const table = this.infoTable(...key);
      if (table && table.module !== module) break;
      if (table && !isReturnPoint(table)) return table;
    }
    return null;
  }

  private readonly notice = (id: number, bytes: Buffer, start: number, end: number, offset: number): void => {
    if (!kinds.listingOf(id, end - start)) return;
    switch (id) {
      case kinds.RUNTIME_NAME:
        this.runtime = bytes.toString('utf8', start + 4, end);
        break;
      case kinds.ARGUMENTS:
        [this.run.program] = bytes.toString('utf8', start + 4, end).split('\0', 1);
        break;
      case kinds.PROCESS:
        this.run.pid = bytes.readUInt32BE(start + 4);
        break;
      case kinds.THREAD_LABEL:
        this.threadLabels.set(
          bytes.readInt32BE(start),
          bytes.toString('utf8', start + 4, end).replace(/\0$/, ''),
        );
        break;
      case kinds.GC_STATISTICS:
        this.hasGcStatistics = true;
        break;
      case kinds.HEAP_PROFILE:
        this.letter = LETTERS[bytes.readUInt32BE(start + 9)] ?? 'unknown';
        break;
      case kinds.TICK_LENGTH:
        this.tick = Number(bytes.readBigUInt64BE(start)) || null;
        break;
      case kinds.COST_CENTRE:
        this.costCentres.add(0, bytes.readUInt32BE(start), offset + start + 4, end - start - 4);
        break;
      case kinds.IPE:
        this.infoTables.add(
          bytes.readUInt32BE(start),
          bytes.readUInt32BE(start + 4),
          offset + start + 8,
          end - start - 8,
        );
    }
  };
}
