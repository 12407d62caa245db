import { createBirpc } from 'birpc';
import { InputError } from '../../../shared/input/problems.ts';

/** In a utility process, answers the calls of `forkCallable`. */
export function serveParent<Functions extends object>(functions: Functions): void {
  createBirpc(functions, {
    post: (message) => process.parentPort.postMessage(message),
    on: (listener) => void process.parentPort.on('message', ({ data }) => listener(data)),
    onFunctionError: (error) => void (error instanceof InputError || console.error(error)),
  });
}
