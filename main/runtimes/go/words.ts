// What the reader stores of a goroutine, and the rules read back.

/** The `type` of a stack's outermost frame, which has the line that started the goroutine. */
export const GO_STATEMENT = 'GO';
/** Starts that frame's name. */
export const CREATED_BY = 'created by ';

const STATE_TEXTS: Record<string, string | undefined> = {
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
