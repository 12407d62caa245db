import { type BirpcReturn, createBirpc } from 'birpc';
import { app, type UtilityProcess, utilityProcess } from 'electron';
import { join } from 'node:path';

export interface Callable<Functions extends object> {
  child: UtilityProcess;
  functions: BirpcReturn<Functions>;
}

export function fork(entry: string, serviceName: string, args: string[] = []): UtilityProcess {
  const env = { ...process.env, NODE_COMPILE_CACHE: join(app.getPath('userData'), 'compile-cache') };
  const child = utilityProcess.fork(join(import.meta.dirname, entry), args, { serviceName, env });
  // V8's fatal errors come as this event, which unheard would throw here. `exit` follows it.
  return child.on('error', (type, location) => console.error(`${serviceName}: ${type} in ${location}`));
}

export function kill(child: UtilityProcess): void {
  if (child.pid === undefined) child.once('spawn', () => child.kill());
  else child.kill();
}

export const deathOf = (what: string, code: number): string =>
  `${what} stopped unexpectedly (exit code ${code}). The machine may be short of memory.`;

/** Starts a process that calls `serveParent`. Its calls are rejected if it dies. */
export function forkCallable<Functions extends object>(
  ...order: Parameters<typeof fork>
): Callable<Functions> {
  const child = fork(...order);
  const functions = createBirpc<Functions>(
    {},
    {
      post: (message) => child.postMessage(message),
      on: (listener) => void child.on('message', listener),
      timeout: -1,
    },
  );
  child.once('exit', (code) => {
    void functions.$rejectPendingCalls(({ reject }) => reject(new Error(deathOf('It', code))));
  });
  return { child, functions };
}
