# Threads and tasks that wait in known ways. It prints what Python says of them, and then keeps the GIL.
import asyncio, json, queue, sys, threading, time

class Account:
    def __init__(self, lock):
        self.lock = lock

def transfer(source, target, both):
    with source.lock:
        both.wait()
        with target.lock:
            pass

JOURNAL = threading.Lock()
BARE = threading.Lock()

def append():
    with JOURNAL:
        with JOURNAL:
            pass

def start(name, function, *args):
    thread = threading.Thread(target=function, args=args, name=name, daemon=True)
    thread.start()
    return thread

async def rows(ready):
    await ready.wait()
    yield 1

async def fetch(ready):
    async for _ in rows(ready):
        pass

async def handle(ready):
    await fetch(ready)

async def follow(task):
    await task

async def serve():
    ready = asyncio.Event()
    first = asyncio.create_task(handle(ready), name='handler')
    tasks = [first, asyncio.create_task(follow(first), name='follower'),
             asyncio.create_task(asyncio.Queue().get(), name='consumer'), asyncio.create_task(asyncio.sleep(999))]
    await asyncio.sleep(0.01)
    TASKS.extend(task.get_name() for task in asyncio.all_tasks())
    await asyncio.gather(*tasks)

def spin():
    while True:
        pass

TASKS = []
for make in (threading.RLock, threading.Lock):
    left, right, both = Account(make()), Account(make()), threading.Barrier(2)
    kind = 'rlock' if make is threading.RLock else 'lock'
    start(kind + '-debit', transfer, left, right, both)
    start(kind + '-credit', transfer, right, left, both)
start('twice', append)
BARE.acquire()
start('bare', BARE.acquire)
start('timed', BARE.acquire, True, 999)
idle = start('idle', queue.Queue().get)
start('joiner', idle.join)
start('loop', asyncio.run, serve())
time.sleep(0.5)
sys.setswitchinterval(100)
threading.Timer(0.05, spin).start()
print(json.dumps({'threads': {t.name: str(t.native_id) for t in threading.enumerate()}, 'tasks': TASKS}), flush=True)
spin()
