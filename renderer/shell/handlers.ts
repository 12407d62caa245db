import { type ActionId, MAIN_ACTIONS } from '../../shared/desktop/actions.ts';
import type { Handlers, Trace } from '../trace/trace.svelte.ts';
import type { Desktop } from './desktop.svelte.ts';
import { focusNextPane, visible } from './panes.ts';

/** As if the Menu key were pressed, which a Mac does not have. */
function showContextMenu(): void {
  const focused = document.activeElement?.shadowRoot?.activeElement ?? document.activeElement;
  focused?.dispatchEvent(new MouseEvent('contextmenu', { bubbles: true, cancelable: true, composed: true }));
}

function traceHandlers(trace: Trace): Handlers {
  const { commands, tab, handlers } = trace;
  return {
    ...handlers,
    share: trace.has('findings') && (() => (trace.sharing = {})),
    'stop-comparing': tab.comparison && (() => commands.stopComparing(tab.id)),
    'attach-log': trace.info.value?.takesLog && (() => commands.locate(tab.id, 'locate-eventlog')),
    'add-source-folder': () => commands.addSourceFolder(tab.id),
    'context-menu': showContextMenu,
    find() {
      const box = visible('input[type=search]').at(-1);
      if (box instanceof HTMLInputElement) box.select();
      else if (handlers.search) handlers.search();
    },
  };
}

/** Everything that can be done at the moment. */
export function handlersOf(desktop: Desktop): Map<ActionId, () => unknown> {
  const { commands, state, activeTrace } = desktop;
  const tab = state.tabs.find(({ id }) => id === state.activeTab);
  const all: Handlers = {
    ...Object.fromEntries(MAIN_ACTIONS.map((id) => [id, () => commands.runAction(id)])),
    ...(activeTrace && traceHandlers(activeTrace)),
    'detach-log': tab?.kind === 'trace' && tab.eventlog !== null && (() => commands.detachEventlog(tab.id)),
    'cancel-analysis': tab?.activity.kind === 'analysing' && (() => commands.cancel(tab.id)),
    'next-pane': () => focusNextPane(1),
    'previous-pane': () => focusNextPane(-1),
    settings: () => (desktop.dialog = 'settings'),
    palette: () => (desktop.dialog = 'palette'),
    shortcuts: () => (desktop.dialog = 'shortcuts'),
  };
  return new Map(Object.entries(all).flatMap(([id, run]) => (run ? [[id as ActionId, run]] : [])));
}
