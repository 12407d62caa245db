import { type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import { EventEmitter } from 'node:events';
import {
  ACTION_IDS,
  type ActionId,
  ACTIONS,
  isMainAction,
  isTypingKey,
  type MainAction,
  MENUS,
} from '../../shared/desktop/actions.ts';
import type { Workspace } from './workspace.ts';

type Item = MenuItemConstructorOptions;

const SEPARATOR: Item = { type: 'separator' };
const IS_MAC = process.platform === 'darwin';
const EDITING: Item[] = [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }];

/** What the system does itself, above and below a menu's actions. */
const STANDARD: Record<(typeof MENUS)[number], { above?: Item[]; below?: Item[] }> = {
  File: { below: IS_MAC ? [] : [SEPARATOR, { role: 'quit' }] },
  Edit: { above: [{ role: 'undo' }, { role: 'redo' }, SEPARATOR, ...EDITING] },
  View: { below: [{ role: 'togglefullscreen' }] },
  Help: { below: IS_MAC ? [] : [SEPARATOR, { role: 'about' }] },
};

/** A single ampersand would mark a shortcut key. */
const asLabel = (text: string): string => text.replaceAll('&', '&&');

/** The menu bar. It emits the actions that are the page's to do. */
export class MenuBar extends EventEmitter<{ action: [ActionId] }> {
  readonly #workspace: Workspace;
  readonly #handlers: Record<MainAction, () => unknown>;
  #enabled = new Set<ActionId>();

  constructor(workspace: Workspace, handlers: Record<MainAction, () => unknown>) {
    super();
    this.#workspace = workspace;
    this.#handlers = handlers;
    this.#build();
    workspace.on('recents', () => this.#build());
  }

  run(id: ActionId): void {
    if (isMainAction(id)) this.#handlers[id]();
    else this.emit('action', id);
  }

  enable(ids: ActionId[]): void {
    this.#enabled = new Set(ids);
    for (const id of ACTION_IDS) {
      const item = Menu.getApplicationMenu()?.getMenuItemById(id);
      if (item) item.enabled = this.#isEnabled(id);
    }
  }

  #isEnabled(id: ActionId): boolean {
    return isMainAction(id) || this.#enabled.has(id);
  }

  #build(): void {
    const menus = MENUS.map((name): Item => {
      const { above = [], below = [] } = STANDARD[name];
      const own = ACTION_IDS.filter((id) => ACTIONS[id].menu === name).flatMap((id) => this.#itemsOf(id));
      return { label: `&${name}`, submenu: [...above, ...own, ...below] };
    });
    Menu.setApplicationMenu(Menu.buildFromTemplate(IS_MAC ? [{ role: 'appMenu' }, ...menus] : menus));
  }

  #itemsOf(id: ActionId): Item[] {
    const { title, keys, startsGroup } = ACTIONS[id];
    // The page hears keys first, and leaves alone those that are being typed. So must the menu.
    const isTyped = keys !== undefined && isTypingKey(keys);
    const item: Item = {
      id,
      label: title,
      accelerator: isTyped && IS_MAC ? undefined : keys,
      registerAccelerator: !isTyped,
      enabled: this.#isEnabled(id),
      click: () => this.run(id),
    };
    return [...(startsGroup ? [SEPARATOR] : []), item, ...(id === 'triage-folder' ? [this.#recents()] : [])];
  }

  #recents(): Item {
    const submenu = this.#workspace.state.recents.map((file) => ({
      label: asLabel(file),
      click: () => this.#workspace.openRecent(file),
    }));
    return { label: 'Open Recent', enabled: submenu.length > 0, submenu };
  }
}

/** `at` is in the page's pixels. */
export function showContextMenu(
  window: BrowserWindow,
  titles: (string | null)[],
  at: { x: number; y: number },
): Promise<number | null> {
  return new Promise((resolve) => {
    const items = titles.map((title, index) =>
      title === null ? SEPARATOR : { label: asLabel(title), click: () => resolve(index) },
    );
    const [x, y] = [at.x, at.y].map((pixels) => Math.round(pixels * window.webContents.getZoomFactor()));
    // The menu can report its closing just before the click that closed it.
    Menu.buildFromTemplate(items).popup({ window, x, y, callback: () => setTimeout(resolve, 100, null) });
  });
}

/** For fields and selected text, where the page shows no menu of its own. */
export function offerTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (isEditable || selectionText)
      Menu.buildFromTemplate(isEditable ? EDITING : [{ role: 'copy' }]).popup({ window });
  });
}
