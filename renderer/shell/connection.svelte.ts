import { createBirpc, type BirpcReturn } from 'birpc';
import type { TraceSource } from '../../shared/contract.ts';
import { type SentQueries, sliceReceiver } from '../../shared/flame/known-items.ts';

/** Dialogs stay open, and large heaps are searched, for as long as they need. */
export const NO_TIMEOUT = -1;
/** So that a click has either its answer or Cancel on the screen within 100 ms. */
const SLOW_MS = 50;

/** Each has the main process post a port to the page. `restart` first replaces the process behind it. */
interface PortRequests {
  connect(): unknown;
  restart(): unknown;
}

/** A direct line to a tab's query process. Calls made before its port arrives wait for it. */
export class Connection {
  readonly source: TraceSource;
  /** The process has had work for a while, without a break. */
  isSlow = $state(false);
  readonly #remote: BirpcReturn<SentQueries>;
  readonly #id: number;
  readonly #requests: PortRequests;
  #port = Promise.withResolvers<MessagePort>();
  #hear: (message: unknown) => void = () => {};
  #unanswered = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: number, requests: PortRequests) {
    this.#id = id;
    this.#requests = requests;
    this.#remote = createBirpc<SentQueries>(
      {},
      {
        post: (message) => this.#post(message),
        on: (listener) => void (this.#hear = listener),
        timeout: NO_TIMEOUT,
      },
    );
    const receive = sliceReceiver();
    const flameSlice: TraceSource['flameSlice'] = (query) => this.#remote.flameSlice(query).then(receive);
    this.source = new Proxy({} as TraceSource, {
      get: (_, name: keyof TraceSource) => (name === 'flameSlice' ? flameSlice : this.#remote[name]),
    });
    window.addEventListener('message', this.#receivePort);
    requests.connect();
  }

  /** Fails the calls that are waiting. Later ones go to a new process, and the views stay as they are. */
  cancel(): void {
    this.#hangUp();
    this.#port = Promise.withResolvers();
    this.#requests.restart();
    void this.#remote.$rejectPendingCalls(({ reject }) => reject(new Error('It was cancelled.')));
  }

  close(): void {
    window.removeEventListener('message', this.#receivePort);
    this.#remote.$close(new Error('The trace is no longer open.'));
    this.#hangUp();
  }

  readonly #receivePort = ({ source, data, ports: [port] }: MessageEvent): void => {
    if (source !== window || data !== this.#id) return;
    port.onmessage = (answer) => {
      if (--this.#unanswered <= 0) this.#rest();
      this.#hear(answer.data);
    };
    this.#port.resolve(port);
  };

  async #post(message: unknown): Promise<void> {
    this.#unanswered++;
    const port = await this.#port.promise;
    this.#timer ??= setTimeout(() => (this.isSlow = true), SLOW_MS);
    port.postMessage(message);
  }

  #hangUp(): void {
    this.#rest();
    void this.#port.promise.then((port) => port.close());
  }

  #rest(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#unanswered = 0;
    this.isSlow = false;
  }
}
