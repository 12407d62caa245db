// What the reader stores of a goroutine, and the rules read back.

/** The `type` of a stack's outermost frame, which has the line that started the goroutine. */
export const GO_STATEMENT = 'GO';
/** Starts that frame's name. */
export const CREATED_BY = 'created by ';

/** What a goroutine waits in, and is never placed at. */
export const PLUMBING =
  /^(?:runtime|internal|sync|syscall|time|os|io|bufio|context|net|crypto\/tls)(?:\.|\/(?!http|rpc))/;
/** What comes before a package's own name, in a module that is named by its host. */
export const MODULE_PATH = /[\w-]+(?:\.[\w-]+)+\/(?:[^/[( ]+\/)*/;

/** Of a goroutine in a profile that gives no states. */
export const UNKNOWN_STATE = 'unknown';

const STATE_TEXTS: Record<string, string | undefined> = {
  [UNKNOWN_STATE]: 'in no recorded state',
  running: 'running',
  runnable: 'ready to run',
  preempted: 'ready to run',
  syscall: 'in a system call',
  sleep: 'sleeping',
  waiting: 'waiting',
  'IO wait': 'waiting for I/O',
  'chan receive': 'waiting to receive from a channel',
  'chan send': 'waiting to send on a channel',
  'chan receive (nil chan)': 'waiting to receive from a nil channel',
  'chan send (nil chan)': 'waiting to send on a nil channel',
  select: 'waiting in a select',
  'select (no cases)': 'waiting in an empty select',
  semacquire: 'waiting on a semaphore',
  'sync.Mutex.Lock': 'waiting to lock a Mutex',
  'sync.RWMutex.Lock': 'waiting to lock an RWMutex',
  'sync.RWMutex.RLock': 'waiting to read-lock an RWMutex',
  'sync.WaitGroup.Wait': 'waiting for a WaitGroup',
  'sync.Cond.Wait': 'waiting on a Cond',
};

/** Completes "It is …". */
export const stateText = (state: string): string => STATE_TEXTS[state] ?? `parked (${state})`;

/** Only another goroutine, or a timer, ends such a wait. */
export const awaitsGoroutine = (state: string): boolean =>
  state === UNKNOWN_STATE || /^(?:chan |select|sync\.|semacquire)/.test(state);
