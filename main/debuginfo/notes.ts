import { InputError } from '../../shared/input/problems.ts';

const MAX_NOTES = 12;

/** What was missing, rejected or damaged, for the user to read. */
export class Notes {
  private readonly texts = new Set<string>();

  add(text: string): void {
    if (this.texts.size < MAX_NOTES) this.texts.add(text);
  }

  list(): string[] {
    return [...this.texts];
  }

  /** Turns bad input into a note and null. */
  attempt<T>(subject: string, read: () => T): T | null {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.add(`${subject} could not be read: ${error.message}`);
      return null;
    }
  }
}
