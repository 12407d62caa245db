// The entry of Electron's main process.
import { app, dialog } from 'electron';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { libraryHome } from '../store/library.ts';
import { parseOpenings, type Opening } from './arguments.ts';
import { asker } from './ask.ts';
import { checked } from './checked-commands.ts';
import { createCommands } from './commands.ts';
import { mainActions } from './main-actions.ts';
import { MenuBar, offerTextMenu } from './menu.ts';
import { Preferences } from './preferences.ts';
import { restrictApp, restrictSession } from './security.ts';
import { createWindow, showWorkspace } from './window.ts';
import { Workspace } from './workspace.ts';

/** Resolves to a function that opens snapshots in the window. */
async function start(): Promise<(openings: Opening[]) => void> {
  restrictApp();
  const [preferences] = await Promise.all([
    Preferences.load(join(app.getPath('userData'), 'stillframe.json')),
    app.whenReady(),
  ]);
  restrictSession();

  const workspace = new Workspace(preferences);
  const window = createWindow(preferences);
  const menuBar = new MenuBar(workspace, mainActions(window, workspace, asker(window, workspace)));
  const commands = createCommands(window, workspace, preferences, menuBar);
  offerTextMenu(window);
  showWorkspace(window, workspace, menuBar, checked(commands));

  window.on('closed', () => workspace.dispose());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void preferences.saved().then(() => app.exit());
  });

  return (openings) => {
    if (window.isDestroyed()) return;
    for (const { request, folders } of openings) workspace.open(request, folders);
    if (window.isMinimized()) window.restore();
    // On macOS a window comes forward only with its app.
    if (process.platform === 'darwin') app.focus({ steal: true });
    window.focus();
  };
}

// The lock is taken on this folder, so there is one window for each library.
const userData = join(libraryHome(), 'window');
mkdirSync(userData, { recursive: true, mode: 0o700 });
app.setPath('userData', userData);
const ownOpenings = parseOpenings(process.argv.slice(1), process.defaultApp ? 1 : 0);

if (app.requestSingleInstanceLock({ openings: ownOpenings })) {
  const started = start();
  const open = (openings: Opening[]): void =>
    void started
      .then((show) => show(openings))
      .catch((error: unknown) => {
        dialog.showErrorBox('Stillframe could not start', String(error));
        app.exit(1);
      });

  open(ownOpenings);
  app.on('second-instance', (_event, _argv, _folder, data) =>
    open((data as { openings: Opening[] }).openings),
  );
  // macOS sends this before the app is ready, when a file is what started it.
  app.on('open-file', (event, file) => {
    event.preventDefault();
    open([{ request: { file }, folders: [] }]);
  });
} else {
  app.quit();
}
