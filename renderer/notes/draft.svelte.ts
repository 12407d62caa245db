import type { Note, NoteDraft } from '../../shared/notes/notes.ts';
import { messageOf } from '../ui/answer.svelte.ts';

export interface NoteSaver {
  add(draft: NoteDraft): Promise<Note>;
  edit(id: string, text: string, replaces: string): Promise<void>;
}

/** A note that is being typed. Each change is saved at once, or right after the save before it. */
export class Draft {
  readonly start: NoteDraft;
  /** Null until its first text is saved. */
  id: string | null = $state(null);
  text = $state('');
  saved = $state('');
  error: string | null = $state(null);
  readonly #saver: NoteSaver;
  #saving: Promise<void> | null = null;

  constructor(saver: NoteSaver, start: NoteDraft & { id?: string }) {
    this.#saver = saver;
    this.start = start;
    this.id = start.id ?? null;
    this.text = this.saved = start.text;
  }

  /** Resolves when all that was typed is on the disk, or `error` says why not. */
  save(): Promise<void> {
    return (this.#saving ??= this.#saveAll().finally(() => (this.#saving = null)));
  }

  async #saveAll(): Promise<void> {
    try {
      // An emptied note keeps its last text, so that undoing its deletion brings something back.
      for (let { text } = this; text !== this.saved && text.trim() !== ''; { text } = this) {
        if (this.id === null) this.id = (await this.#saver.add({ ...this.start, text })).id;
        else await this.#saver.edit(this.id, text, this.saved);
        this.saved = text;
      }
      this.error = null;
    } catch (error) {
      this.error = messageOf(error);
    }
  }
}
