import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge } from '../../shared/desktop/commands.ts';
import { CHANNELS } from './channels.ts';

declare const window: { postMessage(message: unknown, targetOrigin: string, ports: unknown[]): void };

const bridge: DesktopBridge<File> = {
  post: (message) => ipcRenderer.send(CHANNELS.rpc, message),
  on: (listener) => void ipcRenderer.on(CHANNELS.rpc, (_event, message) => listener(message)),
  // A File that the page made itself has no path, so only a real drop opens anything.
  openDropped: (files) =>
    ipcRenderer.send(CHANNELS.dropped, files.map((file) => webUtils.getPathForFile(file)).filter(Boolean)),
};
contextBridge.exposeInMainWorld('stillframe', bridge);

// Ports cannot cross the context bridge.
ipcRenderer.on(CHANNELS.port, (event, connection) => window.postMessage(connection, '/', event.ports));
