"""`orders.py MILLIONS`: a shop with about so many objects, which it counts."""
import random, sys


class Line:
    __slots__ = ("sku", "price")

    def __init__(self, sku, price):
        self.sku, self.price = sku, price


class Order:
    def __init__(self, number, customer):
        self.key, self.customer = f"order-{number}", customer
        self.lines = [Line(f"sku-{number}-{n}", number / 7 + n) for n in range(4)]
        self.notes = {"gift": number + 1000, "channel": f"web-{number}", "at": (number / 3, None)}


random.seed(1)
CUSTOMERS = [{"name": f"customer-{n}"} for n in range(10_000)]
# An order is 20 objects.
ORDERS = {order.key: order for order in (Order(n, random.choice(CUSTOMERS)) for n in range(int(sys.argv[1]) * 50_000))}
print(len(ORDERS) * 20, flush=True)
sys.stdin.read()
