"""Holds objects in every way that the heap must name, and prints what Python itself says of them."""
import collections, ctypes, functools, gc, json, os, sys, threading, time, weakref


class Parcel:
    def __init__(self, number):
        self.label = f"parcel {number} ".ljust(200, ".")


class Slotted:
    __slots__ = ("left", "right")


class Cycle:
    def __init__(self):
        self.me, self.text = self, os.urandom(1000)


class Broker:
    def __init__(self):
        self.unacked = collections.deque(Parcel(n) for n in range(6000))


class InLocal: pass
class InCell: pass
class InGenerator: pass
class InClass: pass
class InC: pass
class InLoop: pass
class InCache: pass
class InThreadLocal: pass
class InTraceback: pass


class Registry:
    table = [InClass()]


def make_closure():
    captured = InCell()
    return lambda: captured


def produce():
    pending = InGenerator()
    yield


def work(ready):
    mine = InLocal()
    LOCAL.value = InThreadLocal()
    for _ in [0, InLoop()]:
        ready.set()
        time.sleep(1000)


def fail():
    doomed = InTraceback()
    raise ValueError


@functools.lru_cache
def cached(number):
    return InCache()


class Buffer:
    def __init__(self):
        malloc = ctypes.CDLL(None).malloc
        malloc.restype = ctypes.c_void_p
        self.pointer = ctypes.c_void_p(malloc(3_000_000))


gc.collect()
gc.disable()
SEEN = {"customer-secret-%d" % n: Parcel(n) for n in range(8000)}
BROKER, BUFFER, CLOSURE, GENERATOR, LOCAL = Broker(), Buffer(), make_closure(), produce(), threading.local()
next(GENERATOR), cached(1)
try:
    fail()
except ValueError as error:
    ERROR = error
ctypes.pythonapi.Py_IncRef(ctypes.py_object(InC()))
WEAK = [weakref.ref(Cycle()) for _ in range(2000)]
WITH_DICT = Parcel(0)
vars(WITH_DICT)["set_from_data"] = [1.5]
SIZED = [
    "a" * 99 + str(1), "é" * 99 + str(1), "€" * 999 + str(1), "😀" * 9 + str(1), os.urandom(5000), 7**80, -(2**40) - len(WEAK),
    len(WEAK) / 3, tuple(WEAK), list(range(1000)), set(range(1000)), frozenset("abc"), SEEN, {1: 2, (): 3},
    BROKER.unacked, BROKER, Slotted(), collections.OrderedDict(a=1, b=2), collections.defaultdict(list, a=1),
    collections.namedtuple("Point", "x y")(1, 2), CLOSURE, GENERATOR, work.__code__, ERROR, Parcel, WEAK[0],
]
ready = threading.Event()
threading.Thread(target=work, name="worker secret7781", args=(ready,), daemon=True).start()
ready.wait()
time.sleep(0.1)

counts = collections.Counter(type(o).__name__ for o in gc.get_objects() if type(o).__module__ == "__main__")
sizes = [[hex(id(o)), type(o).__name__, sys.getsizeof(o)] for o in SIZED]
print(json.dumps({"counts": counts, "sizes": sizes, "garbage": 2000 * sys.getsizeof(WEAK[0]().text)}), flush=True)
sys.stdin.read()
