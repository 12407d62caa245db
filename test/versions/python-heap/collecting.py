"""Is dumped in a finalizer, while the collector has its dying objects off its lists."""
import gc, json, sys


class Dying:
    def __init__(self):
        self.me, self.row = self, (self, bytes(80_000), *range(100))

    def __del__(self):
        print(json.dumps({"garbage": 499 * sys.getsizeof(self.row[1])}), flush=True)
        sys.stdin.read()


gc.disable()
for _ in range(500):
    Dying()
COPIES = ["-".join(["a string of some length"] * 40) for _ in range(30_000)]
gc.collect()
