// Every command that the user can give. The menus, the palette, the keys and their sheet all come from this list.

export const MENUS = ['File', 'Edit', 'View', 'Help'] as const;

export interface Action {
  title: string;
  menu: (typeof MENUS)[number];
  /** A line comes above it in its menu. */
  startsGroup?: boolean;
  /** As Electron spells an accelerator. */
  keys?: string;
}

const LIST = {
  open: { menu: 'File', title: 'Open…', keys: 'CmdOrCtrl+O' },
  'open-folder': { menu: 'File', title: 'Open Capture Folder…' },
  'triage-folder': { menu: 'File', title: 'Triage a Folder of Dumps…' },
  'open-sample': { menu: 'File', title: 'Open Sample' },
  share: { menu: 'File', title: 'Share…', keys: 'CmdOrCtrl+S', startsGroup: true },
  compare: { menu: 'File', title: 'Compare…', keys: 'CmdOrCtrl+D' },
  'stop-comparing': { menu: 'File', title: 'Stop Comparing' },
  'attach-log': { menu: 'File', title: 'Attach Eventlog…', startsGroup: true },
  'detach-log': { menu: 'File', title: 'Detach Eventlog' },
  'add-source-folder': { menu: 'File', title: 'Add Source Folder…' },
  'cancel-analysis': { menu: 'File', title: 'Cancel Analysis' },
  settings: { menu: 'File', title: 'Settings…', keys: 'CmdOrCtrl+,', startsGroup: true },
  'new-tab': { menu: 'File', title: 'New Tab', keys: 'CmdOrCtrl+T', startsGroup: true },
  'close-tab': { menu: 'File', title: 'Close Tab', keys: 'CmdOrCtrl+W' },

  search: { menu: 'Edit', title: 'Search the Trace', keys: 'CmdOrCtrl+K', startsGroup: true },
  find: { menu: 'Edit', title: 'Find in This View', keys: 'CmdOrCtrl+F' },
  note: { menu: 'Edit', title: 'Add Note', keys: 'N', startsGroup: true },
  'note-line': { menu: 'Edit', title: 'Add Note on Source Line', keys: 'Shift+N' },
  'open-in-editor': { menu: 'Edit', title: 'Open in Editor', keys: 'CmdOrCtrl+E' },
  'context-menu': { menu: 'Edit', title: 'Show Context Menu', keys: 'Shift+F10' },

  overview: { menu: 'View', title: 'Overview', keys: 'CmdOrCtrl+1' },
  timeline: { menu: 'View', title: 'Timeline', keys: 'CmdOrCtrl+2' },
  profile: { menu: 'View', title: 'Profile', keys: 'CmdOrCtrl+3' },
  threads: { menu: 'View', title: 'Threads', keys: 'CmdOrCtrl+4' },
  memory: { menu: 'View', title: 'Memory', keys: 'CmdOrCtrl+5' },
  growth: { menu: 'View', title: 'Growth or Changes', keys: 'CmdOrCtrl+6' },
  modules: { menu: 'View', title: 'Modules', keys: 'CmdOrCtrl+7' },
  notes: { menu: 'View', title: 'Notes', keys: 'CmdOrCtrl+8' },
  sql: { menu: 'View', title: 'SQL', keys: 'CmdOrCtrl+9' },
  back: { menu: 'View', title: 'Inspector Back', keys: 'Alt+Left', startsGroup: true },
  forward: { menu: 'View', title: 'Inspector Forward', keys: 'Alt+Right' },
  'next-pane': { menu: 'View', title: 'Next Pane', keys: 'F6', startsGroup: true },
  'previous-pane': { menu: 'View', title: 'Previous Pane', keys: 'Shift+F6' },
  'next-tab': { menu: 'View', title: 'Next Tab', keys: 'Ctrl+Tab' },
  'previous-tab': { menu: 'View', title: 'Previous Tab', keys: 'Ctrl+Shift+Tab' },
  larger: { menu: 'View', title: 'Larger Text', keys: 'CmdOrCtrl+=', startsGroup: true },
  smaller: { menu: 'View', title: 'Smaller Text', keys: 'CmdOrCtrl+-' },
  'actual-size': { menu: 'View', title: 'Actual Size', keys: 'CmdOrCtrl+0' },

  palette: { menu: 'Help', title: 'Command Palette…', keys: 'CmdOrCtrl+Shift+P' },
  shortcuts: { menu: 'Help', title: 'Keyboard Shortcuts', keys: 'F1' },
} as const satisfies Record<string, Action>;

export type ActionId = keyof typeof LIST;
export const ACTIONS: Record<ActionId, Action> = LIST;
export const ACTION_IDS = Object.keys(LIST) as ActionId[];

/** The main process does these itself, so they work before the page is loaded. The page does the others. */
export const MAIN_ACTIONS = [
  'open',
  'open-folder',
  'triage-folder',
  'open-sample',
  'new-tab',
  'close-tab',
  'next-tab',
  'previous-tab',
  'larger',
  'smaller',
  'actual-size',
] as const satisfies ActionId[];
export type MainAction = (typeof MAIN_ACTIONS)[number];

export function isMainAction(id: ActionId): id is MainAction {
  return (MAIN_ACTIONS as readonly ActionId[]).includes(id);
}

/** Whether a text field has its own use for these keys. On macOS, Alt and an arrow move by words. */
export function isTypingKey(keys: string): boolean {
  return !/Ctrl|F\d/.test(keys);
}
