"""Seeded changes of any size. Each is the files before, the files after, and its instructions."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
HEADER = "id,date,customer,city,item,quantity,price,note\n"


class Workload(NamedTuple):
    before: dict[str, str]
    after: dict[str, str]
    instruction: str


def word(random: Random, syllables: int = 3) -> str:
    return "".join(random.choices(_SYLLABLES, k=syllables))


def rows(count: int, seed: int = 0) -> list[str]:
    random = Random(seed)
    cities, items = ([word(random) for _ in range(200)] for _ in range(2))
    return [
        f"{100_000 + n},2024-{random.randint(1, 12):02}-{random.randint(1, 28):02},"
        f"{word(random).title()} {word(random).title()},{random.choice(cities).title()},{random.choice(items)},"
        f"{random.randint(1, 40)},{random.randint(100, 99_999) / 100:.2f},{word(random, 2)} {word(random, 2)}\n"
        for n in range(count)
    ]


def functions(count: int, seed: int = 0) -> list[str]:
    random = Random(seed)
    return [
        f'def {word(random, 2)}_{word(random)}(order, rate):\n    """Price the {word(random)} of an order."""\n'
        f"    total = order.{word(random)} * rate\n    if total > {random.randint(10, 9999)}:\n"
        f"        total -= order.{word(random)}\n    return total\n\n\n"
        for _ in range(count)
    ]


def sections(count: int, seed: int = 0) -> list[str]:
    random = Random(seed)

    def paragraph() -> str:
        return " ".join(word(random, random.randint(1, 3)) for _ in range(45)).capitalize() + ".\n\n"

    return [f"## {word(random).title()}\n\n{paragraph()}{paragraph()}" for _ in range(count)]


def shuffled(pieces: list[str]) -> list[str]:
    return Random(1).sample(pieces, len(pieces))


def five_files() -> Workload:
    """Three modules of 320 lines, a table of 200 rows and a guide of 20 sections: each gains or changes a little."""
    parts = {f"shop/{name}.py": functions(41, seed) for seed, name in enumerate(("orders", "prices", "stock"))}
    parts |= {"data/orders.csv": [HEADER, *rows(201)], "docs/guide.md": sections(21)}
    before = {path: "".join(pieces[:-1]) for path, pieces in parts.items()}
    after = {path: "".join(pieces).replace("total -= ", "total -= 2 * ", 2) for path, pieces in parts.items()}
    return Workload(before, after, "Add discounts for large orders")


def _records(lines: list[str]) -> list[dict[str, str]]:
    return [dict(zip(HEADER.strip().split(","), row.strip().split(","), strict=True)) for row in lines]


def json_records(changed: int, dropped: int) -> Workload:
    """Of 100 records, one has a value changed and one is dropped."""
    records = _records(rows(100))
    before = json.dumps(records, indent=2)
    records[changed]["quantity"] = "77"
    del records[dropped]
    return Workload({"orders.json": before}, {"orders.json": json.dumps(records, indent=2)}, "Reformat the file")


def _table(before: list[str], after: list[str], instruction: str) -> Workload:
    return Workload({"orders.csv": HEADER + "".join(before)}, {"orders.csv": HEADER + "".join(after)}, instruction)


def _module(before: list[str], after: list[str], instruction: str) -> Workload:
    return Workload({"prices.py": "".join(before)}, {"prices.py": "".join(after)}, instruction)


def wrong_digit(count: int) -> Workload:
    """The wrong digit is in the middle row of the base."""
    before = rows(count)
    after = before.copy()
    after[count // 2] = re.sub(r"\.(\d)", lambda digit: f".{(int(digit[1]) + 1) % 10}", before[count // 2])
    return _table(before, shuffled(after), "Shuffle the rows")


def all_rows_edited(count: int) -> Workload:
    before = rows(count)
    after = [re.sub(r"\d+\.\d\d", lambda price: f"{float(price[0]) * 1.1:.2f}", row) for row in before]
    return _table(before, after, "Raise every price by 10%")


def near_identical_rows(count: int) -> Workload:
    """Rows differ in one number alone. They are shuffled, and in every tenth that number changes."""
    row = "7,2024-01-01,Ann Lee,Oslo,tea,1,{}.50,paid\n".format
    after = [row(n + count * (n % 10 == 0)) for n in range(count)]
    return _table([row(n) for n in range(count)], shuffled(after), "Shuffle the rows")


def identical_rows_edited(count: int) -> Workload:
    row = "7,2024-01-01,Ann Lee,Oslo,{},1,{}.50,paid\n".format
    before, after = ([row(item, n % 3) for n in range(count)] for item in ("tea", "coffee"))
    return _table(before, after[:-1], "Replace tea with coffee")


def all_rows_replaced(count: int) -> Workload:
    return _table(rows(count), ["9" + row for row in rows(count, seed=1)], "Sort the rows by date")


def rows_converted(count: int) -> Workload:
    """The middle row is lost on the way."""
    before = rows(count)
    after = json.dumps(_records(before[: count // 2] + before[count // 2 + 1 :]), indent=2)
    return Workload({"orders.csv": HEADER + "".join(before)}, {"orders.json": after}, "Convert the orders to JSON")


def one_function_lost(count: int) -> Workload:
    before = functions(count)
    return _module(before, sorted(before[1:]), "Sort the functions by name")


def all_functions_edited(count: int) -> Workload:
    before = functions(count)
    return _module(before, [text.replace("total", "amount") for text in before], "Rename total to amount")


def near_identical_functions(count: int) -> Workload:
    """Functions differ in their names alone, and all are renamed and edited."""
    text = "def {}_{}(order):\n    total = order.price * {}\n    return total\n\n\n".format
    before, after = ([text(name, n, rate) for n in range(count)] for name, rate in (("cost", 2), ("price", 3)))
    return _module(before, after, "Rename the cost functions to price")


def all_paragraphs_edited(count: int) -> Workload:
    before = sections(count)
    after = [re.sub(r" \w+\.\n", ".\n", section) for section in before]
    return Workload({"guide.md": "".join(before)}, {"guide.md": "".join(after)}, "Fix the typos")


def files_edited(count: int) -> Workload:
    before = {f"part{n // 50}/module{n}.py": "".join(functions(4, seed=n)) for n in range(count)}
    after = {path: text.replace("rate", "factor") for path, text in before.items()}
    return Workload(before, after, "Rename rate to factor")


def files_moved(count: int) -> Workload:
    """Every file gets another name and folder, and loses its last paragraph."""
    texts = ["".join(sections(2, seed=n)) for n in range(count)]
    after = {f"manual/page{n}.md": text[: text.rindex("\n\n", 0, -2)] for n, text in enumerate(texts)}
    return Workload({f"docs/note{n}.md": text for n, text in enumerate(texts)}, after, "Move the notes to manual/")


GROWING: dict[str, tuple[Callable[[int], Workload], int]] = {
    "rows, shuffled with one wrong digit": (wrong_digit, 10_000),
    "rows, all edited": (all_rows_edited, 2_000),
    "rows, near-identical": (near_identical_rows, 5_000),
    "rows, identical and all edited": (identical_rows_edited, 2_000),
    "rows, all replaced": (all_rows_replaced, 1_000),
    "rows, converted to JSON with one lost": (rows_converted, 10_000),
    "functions, sorted with one lost": (one_function_lost, 1_000),
    "functions, all edited": (all_functions_edited, 500),
    "functions, near-identical and all edited": (near_identical_functions, 500),
    "sections, all edited": (all_paragraphs_edited, 300),
    "files, all edited": (files_edited, 150),
    "files, all moved and cut": (files_moved, 150),
}
"""Each with the smaller of the two sizes at which it is measured."""
