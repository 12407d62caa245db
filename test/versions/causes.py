# Holders that are large for known reasons, and a task that has failed. It prints what is true, and waits.
import asyncio, functools, json, os, queue, sys

IS_HEALTHY = sys.argv[1] == 'healthy'
COUNT = 3 if IS_HEALTHY else 200

class Planner:
    def __init__(self):
        self.grid, self.owner, self.stops = os.urandom(20000), None, 3

    @functools.lru_cache(maxsize=None)
    def eta(self):
        return 7

@functools.lru_cache(maxsize=500)
def page(number):
    return os.urandom(20000)

def decode():
    raw = os.urandom(20000)
    raise ValueError('bad frame')

def check():
    try:
        decode()
    except ValueError as error:
        failures.append(error)

async def drain():
    json.loads('secret')

async def patient(timeout, tries):
    shared = 'captured'
    again = lambda: shared
    await asyncio.Event().wait()

failures, jobs, events = [], queue.Queue(), asyncio.Queue()
for number in range(COUNT):
    Planner().eta()
    page(number)
    check()
    jobs.put(os.urandom(20000))
    events.put_nowait(os.urandom(20000))
try:
    import numpy
    tails = [numpy.ones((2000, 3))[-5:] for _ in range(COUNT)]
    # These show all of their base, so copies would save nothing.
    rows = list(numpy.ones((COUNT, 6000)))
except ImportError:
    pass

async def main():
    failed, waiting = asyncio.create_task(drain(), name='drain'), asyncio.create_task(patient(None, 3), name='patient')
    await asyncio.sleep(0)
    if IS_HEALTHY:
        failed.exception()
    print(json.dumps({'line': drain.__code__.co_firstlineno + 1}), flush=True)
    sys.stdin.read()

asyncio.run(main())
