import { tick } from 'svelte';
import type { Host } from '../ui/host.ts';
import type { Trace } from './trace.svelte.ts';

export function hostOf(trace: Trace): Host {
  const { commands } = trace;
  return {
    notesOn: (item) => trace.notes.on(item),
    addNote() {
      // The selection may have changed a moment ago.
      void tick().then(() => trace.handlers.note && trace.handlers.note());
    },
    copy: (text) => void commands.copyText(text),
    showMenu(offered, { x, y }) {
      const items = offered.filter(
        (item, at) => item ?? (offered[at - 1] && offered.slice(at).some(Boolean)),
      );
      const titles = items.map((item) => item?.title ?? null);
      void commands
        .showContextMenu(titles, { x, y })
        .then((chosen) => chosen !== null && items[chosen]?.choose());
    },
    saveTable: (rows) => (trace.sharing = { table: async () => ({ rows: await rows() }) }),
  };
}
