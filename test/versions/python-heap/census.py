"""`census.py django|pandas`: uses that library as a healthy program would, and prints its objects by type."""
import collections, gc, json, sys


def django():
    import django
    from django.conf import settings
    apps = ["django.contrib." + app for app in "auth contenttypes sessions messages admin".split()]
    settings.configure(
        SECRET_KEY="x", ROOT_URLCONF="__main__", ALLOWED_HOSTS=["*"], INSTALLED_APPS=apps,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
        MIDDLEWARE=["django.contrib.sessions.middleware.SessionMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware"],
        STATIC_URL="/static/",
    )
    django.setup()
    from django.contrib import admin
    from django.core.management import call_command
    from django.test import Client
    from django.urls import path
    globals()["urlpatterns"] = [path("admin/", admin.site.urls)]
    call_command("migrate", verbosity=0)
    for _ in range(20):
        assert Client().get("/admin/login/").status_code == 200
    return []


def pandas():
    import numpy, pandas
    frame = pandas.DataFrame({"key": [f"k{n % 50}" for n in range(5000)], "value": numpy.arange(5000.0)})
    frame.groupby("key").value.describe().merge(frame, on="key").to_json()
    whole = numpy.ones((300, 200))
    return [whole, whole[10:], numpy.array([[n] for n in range(9)] + [None], dtype=object), frame]


def census():
    kinds = collections.Counter(map(type, gc.get_objects()))
    counts = collections.Counter()
    for kind, count in kinds.items():
        if isinstance(kind.__module__, str):  # Cython's metaclass has a descriptor there.
            counts[f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")] += count
    return counts


KEPT = globals()[sys.argv[1]]()
while gc.collect():
    pass
gc.disable()
sizes = [[hex(id(o)), type(o).__name__, sys.getsizeof(o)] for o in KEPT[:3]]
print(json.dumps({"counts": census(), "sizes": sizes}), flush=True)
sys.stdin.read()
