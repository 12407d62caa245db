// Everything that a page is denied, in one place. Text from a trace must never reach the network or run.
import { app, protocol, session } from 'electron';
import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';

const SCHEME = 'stillframe';
const ORIGIN = `${SCHEME}://app`;
export const PAGE_URL = `${ORIGIN}/index.html`;

const PAGE_FOLDER = join(import.meta.dirname, '..', 'renderer');
const CONTENT_TYPES = new Map([
  ['.html', 'text/html'],
  ['.js', 'text/javascript'],
  ['.css', 'text/css'],
]);
/** The only inline styles allowed: those with which paneforge sets the cursor while a divider is dragged. */
const CURSOR_STYLES = ['ew', 'w', 'e', 'ns', 'n', 's'].map((way) => `*{cursor: ${way}-resize!important;}`);
const STYLE_HASHES = ['', ...CURSOR_STYLES].map((style) => `'sha256-${hash('sha256', style, 'base64')}'`);
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  `style-src 'self' ${STYLE_HASHES.join(' ')}`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

async function servePage(request: Request): Promise<Response> {
  const path = join(PAGE_FOLDER, new URL(request.url).pathname);
  const type = CONTENT_TYPES.get(extname(path));
  const body = type && path.startsWith(PAGE_FOLDER + sep) && (await readFile(path).catch(() => null));
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: { 'content-type': type, 'content-security-policy': POLICY, 'x-content-type-options': 'nosniff' },
  });
}

/** Must be called before the app is ready. */
export function restrictApp(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  // Chromium's own services do not pass through `webRequest`.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
  });
}

/** Must be called before any window is made. */
export function restrictSession(): void {
  const { defaultSession } = session;
  defaultSession.protocol.handle(SCHEME, servePage);
  // `webRequest` does not see every request for a file.
  defaultSession.protocol.handle('file', () => new Response(null, { status: 403 }));
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !url.startsWith(`${ORIGIN}/`) }),
  );
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.setDevicePermissionHandler(() => false);
  defaultSession.on('will-download', (event) => event.preventDefault());
  // The spellchecker would download dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
}

export const SAFE_PAGE = { sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false };
