# Values of known kinds. It prints how each should read, and waits.
import collections, dataclasses, datetime, enum, json, queue, sys, uuid

class Colour(enum.Enum):
    RED = 1

@dataclasses.dataclass
class Order:
    number: int
    note: str

class Shelf:
    pass

def written(value):
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return str(value) if isinstance(value, (datetime.date, datetime.timedelta, uuid.UUID, enum.Enum)) else repr(value).replace("'", '"')

shelf = Shelf()
shelf.scalars = [None, True, -7, 10 ** 30, 2.5, 3.0, 'plain', 'é', 'Ж', 'smile 😀 sought-' + str(len(sys.argv)), b'raw', (1,), [1, 'a'], {'k': 2},
                 Colour.RED, Order(17, 'gift'), uuid.UUID(int=77), datetime.date(2027, 1, 2), datetime.timedelta(-1, 5),
                 datetime.datetime(2027, 1, 2, 3, 4, 5, 6, datetime.timezone(datetime.timedelta(hours=-3, minutes=-30)))]
shelf.table = {f'key-{n}': n * 10000 for n in range(200)}
for n in range(0, 200, 3):
    del shelf.table[f'key-{n}']
shelf.recent = collections.OrderedDict((n, str(n)) for n in range(20))
shelf.recent.move_to_end(3)
shelf.members = {f'member-{n}' for n in range(50)}
shelf.members.discard('member-7')
shelf.window = collections.deque(range(500), maxlen=130)
shelf.jobs = queue.Queue()
for n in range(90):
    shelf.jobs.put(f'job-{n}')

def entries(held):
    if isinstance(held, dict):
        return [f'{written(key)}: {written(value)}' for key, value in held.items()]
    return [written(value) for value in getattr(held, 'queue', held)]

print(json.dumps({name: entries(held) for name, held in vars(shelf).items()}), flush=True)
sys.stdin.read()
