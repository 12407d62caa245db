// What the window adds to the common components. A standalone report has none of it.
import { getContext, setContext } from 'svelte';
import type { Cell } from '../../shared/export.ts';
import type { Markable } from '../../shared/note-marks.ts';

export interface Host {
  notesOn(item: Markable): { text: string }[];
  saveTable(rows: () => Promise<Record<string, Cell>[]>): void;
}

const KEY = Symbol('host');

export const setHost = (host: Host): Host => setContext(KEY, host);
export const getHost = (): Host | undefined => getContext(KEY);
