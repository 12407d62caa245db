import type { Placement } from '../../shared/contract.ts';
import type { NoteCommands, TabNotes } from '../../shared/desktop/notes.ts';
import { type Markable, markKeys, noteKeys } from '../../shared/notes/marks.ts';
import { type Anchor, type Note, presentAnchor, replyOn } from '../../shared/notes/notes.ts';
import { Answer } from '../ui/answer.svelte.ts';
import { Draft } from './draft.svelte.ts';
import { type Guide, showNote } from './show-note.ts';

export type PlacedNote = Note & { placement: Placement };

type Remote<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** What notes need of their trace. */
export interface NoteHost extends Guide {
  readonly commands: Remote<NoteCommands>;
  readonly tab: { id: number; stages: unknown[]; notesRevision: number };
}

/** The notes on one trace, and the one that is being written. */
export class Notes {
  draft: Draft | null = $state.raw(null);
  /** The last one that was deleted, for undo. */
  deleted: string | null = $state(null);
  readonly answer: Answer<Omit<TabNotes, 'notes'> & { notes: PlacedNote[] }>;
  readonly #host: NoteHost;

  readonly list = $derived.by(() => this.answer.value?.notes ?? []);
  readonly ranges = $derived(
    this.list.flatMap(({ id, text, anchor }) => (anchor.range ? [{ id, text, ...anchor.range }] : [])),
  );
  readonly #byKey = $derived(
    Map.groupBy(
      this.list.flatMap((note, at) => noteKeys(note.anchor, note.placement).map((key) => ({ key, at }))),
      ({ key }) => key,
    ),
  );

  constructor(host: NoteHost) {
    this.#host = host;
    const revision = $derived(`${host.tab.id} ${host.tab.notesRevision} ${host.tab.stages.length}`);
    this.answer = new Answer(async () => {
      const { notes, ...rest } = await host.commands.notes(parseInt(revision));
      const placements = notes.length > 0 ? await host.source.place(notes.map(({ anchor }) => anchor)) : [];
      return { ...rest, notes: notes.map((note, at) => ({ ...note, placement: placements[at] })) };
    });
  }

  /** In the order of `list`. */
  on(...items: Markable[]): PlacedNote[] {
    if (this.list.length === 0) return [];
    const found = items.flatMap(markKeys).flatMap((key) => this.#byKey.get(key)?.map(({ at }) => at) ?? []);
    return found
      .sort((a, b) => a - b)
      .filter((at, index) => at !== found[index - 1])
      .map((at) => this.list[at]);
  }

  /** Starts a note that keeps the present view. */
  async begin(anchor: Anchor): Promise<void> {
    const { navigation } = this.#host;
    const view = navigation.view === 'notes' ? null : JSON.stringify(navigation.saved());
    await this.#open({ text: '', anchor, view });
  }

  reply(note: PlacedNote): Promise<void> {
    return this.#open({ text: '', ...replyOn(note), anchor: presentAnchor(note) });
  }

  edit(note: PlacedNote): Promise<void> {
    return this.#open({ id: note.id, text: note.text, anchor: presentAnchor(note), view: note.view });
  }

  /** Leaves the editor open if its text could not be saved. */
  async finish(): Promise<void> {
    const { draft } = this;
    await draft?.save();
    if (!draft || draft !== this.draft || draft.error !== null) return;
    this.draft = null;
    if (draft.id !== null && draft.text.trim() === '') await this.remove(draft.id);
  }

  async remove(id: string): Promise<void> {
    await this.#host.commands.setNoteDeleted(this.#host.tab.id, id, true);
    this.deleted = id;
  }

  async undoRemove(): Promise<void> {
    if (this.deleted !== null)
      await this.#host.commands.setNoteDeleted(this.#host.tab.id, this.deleted, false);
    this.deleted = null;
  }

  async show(id: string): Promise<void> {
    const note = this.list.find((other) => other.id === id);
    if (note) await showNote(this.#host, note);
  }

  async #open(start: ConstructorParameters<typeof Draft>[1]): Promise<void> {
    await this.finish();
    const { commands, tab } = this.#host;
    this.draft ??= new Draft(
      {
        add: (draft) => commands.addNote(tab.id, draft),
        edit: (...change) => commands.editNote(tab.id, ...change),
      },
      start,
    );
  }
}
