"""A small table, and edits to it."""

START = [
    "anchor,deck,2025-03-04,120.50",
    "winch,engine,2025-01-19,310.25",
    "ladder,cabin,2025-07-30,45.15",
    "compass,deck,2025-05-12,88.75",
    "piston,engine,2025-02-08,64.35",
    "blanket,cabin,2025-11-23,19.95",
    "rope,deck,2025-09-01,12.45",
    "gasket,engine,2025-06-17,7.85",
    "kettle,cabin,2025-04-26,23.65",
    "fender,deck,2025-12-09,31.55",
    "filter,engine,2025-08-14,16.05",
    "mirror,cabin,2025-10-05,27.45",
]
NEW = ["lantern,cabin,2026-01-11,52.35", "shackle,deck,2026-02-21,9.15", "bearing,engine,2026-03-15,71.65"]


def table(rows):
    return "".join(f"{row}\n" for row in ["item,place,bought,price", *rows])


def without(rows, *items):
    return [row for row in rows if row.partition(",")[0] not in items]


def swapped(rows, old, new):
    return [row.replace(old, new) for row in rows]


def save(repo, message, rows, path="stock.csv"):
    return repo.commit(message, {path: table(rows)})


def culprits(repo, *args):
    result = repo.delegit("bisect", "--json", *args)
    named = [culprit["commit"] for culprit in result.json["culprits"]]
    assert result.json["first_bad"] == (named[0] if named else None)
    assert result.code == (1 if named else 0)
    return named
