// What the window adds to the common components. A standalone report has none of it.
import { getContext, setContext } from 'svelte';
import type { Cell } from '../../shared/exports/formats.ts';
import type { Markable } from '../../shared/notes/marks.ts';

export interface MenuItem {
  title: string;
  choose: () => unknown;
}

export interface Host {
  notesOn(item: Markable): { text: string }[];
  /** On what is selected. */
  addNote(): void;
  copy(text: string): void;
  /** A null is a line between groups. */
  showMenu(items: (MenuItem | null)[], at: { x: number; y: number }): void;
  saveTable(rows: () => Promise<Record<string, Cell>[]>): void;
}

const KEY = Symbol('host');

export const setHost = (host: Host): Host => setContext(KEY, host);
export const getHost = (): Host | undefined => getContext(KEY);

/** A context menu that the keyboard asked for has no place of its own. */
export const isByPointer = ({ button, ctrlKey }: MouseEvent): boolean => button === 2 || ctrlKey;
