// The events, methods and threads of a method trace, which the readers of all its versions produce.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';

export const MAGIC = 'SLOW';
/** An exit that does not say which method it leaves. */
export const INNERMOST = -1;

/** The low two bits of a record's first number: 0 enters a method, and the others leave it. */
export const ACTIONS = 4;

/** `times` has nanoseconds for each clock, and is reused. */
export type OnEvent = (thread: number, method: number, isEntry: boolean, times: Float64Array) => void;

/** What a trace says in words. A streamed one spreads it among its records. */
export class Legend {
  readonly options = new Map<string, string>();
  readonly threads = new Map<number, string>();
  /** Class, name, signature, file and perhaps line, between tabs. */
  readonly methods = new Map<number, string>();
  private section = '';

  /** Takes the next line of a summary, and says whether more follow. */
  addLine(line: string): boolean {
    if (line.startsWith('*')) this.section = line.trimEnd();
    else if (this.section === '*methods') this.addMethod(line);
    else if (this.section === '*threads')
      this.threads.set(parseInt(line), line.replace(/^\d+\s/, '').trimEnd());
    else if (line.includes('=')) this.options.set(...(line.trimEnd().split('=', 2) as [string, string]));
    return !this.hasSummary;
  }

  addSummary(text: string): void {
    text.split('\n').every((line) => this.addLine(line));
  }

  addMethod(line: string): void {
    this.methods.set(parseInt(line, 16), line.slice(line.indexOf('\t') + 1));
  }

  get hasSummary(): boolean {
    return this.section === '*end';
  }
}

const MAX_TEXT_BYTES = 2 ** 26;

export function readText(input: Cursor, length: number): string {
  if (length > MAX_TEXT_BYTES) throw new InputError('a text in it is too long.');
  return input.bytes(length).toString();
}

export interface Records {
  /** How many times each event has. */
  clockCount: number;
  /** The cursor is on a record. Throws an `InputError` if that is cut short or damaged. */
  readOne(input: Cursor, legend: Legend, onEvent: OnEvent): void;
}
