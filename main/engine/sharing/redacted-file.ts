// A stored trace with the user's data taken out. Every export reads through this, and through nothing else.
import { lazy } from '../../../shared/util/lazy.ts';
import { redactedLabelNames } from '../../models/privacy.ts';
import { allTexts, type Texts, textsOf } from '../../models/texts.ts';
import { CHUNK_LENGTH, type ColumnReader, wholeColumn } from '../../store/chunks.ts';
import { COLUMNS, type Columns, type Rows, TABLES } from '../../store/schema.ts';
import { TraceFile } from '../../store/trace-file.ts';
import type { Redactor } from './redactor.ts';

export class RedactedFile extends TraceFile {
  private readonly redactor: Redactor;
  readonly labels = lazy((): Texts => {
    const whole = (name: keyof Columns): Int32Array => wholeColumn(super.columnReader(name)) as Int32Array;
    const stored = { words: whole('labelWords'), ends: whole('labelEnds') };
    const allowed = this.redactor.withValues ? stored : redactedLabelNames(stored, whole('privateLabels'));
    return textsOf(allTexts(allowed).map(this.redactor.code));
  });

  constructor(path: string, redactor: Redactor) {
    super(path, 'existing');
    this.redactor = redactor;
  }

  override rows<Table extends keyof Rows>(table: Table): Rows[Table][] {
    return super.rows(table).map((row) => this.redactor.row(TABLES[table].fields, row));
  }

  override columnReader(name: keyof Columns): ColumnReader {
    const stored = super.columnReader(name);
    const { privacy } = COLUMNS[name];
    if (privacy === 'structure' || (privacy === 'value' && this.redactor.withValues)) return stored;
    if (privacy !== 'labels') return { ...stored, length: 0 };
    const column = name === 'labelWords' ? this.labels().words : this.labels().ends;
    return {
      ...stored,
      length: column.length,
      read: (chunk, target) => target.set(column.subarray(chunk * CHUNK_LENGTH, (chunk + 1) * CHUNK_LENGTH)),
    };
  }
}
