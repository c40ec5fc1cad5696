"""Four seeded documents for plans.py. Each is a list of records, with edits whose right result is known.

An edit is an instruction and a function from records to records. It is drawn for the document as it should be, and
applied to the document as it is.
"""

import re
from itertools import product

THINGS = "anchor barrel candle drum easel funnel goblet hammer inkpot jigsaw kettle ladder mirror needle oar pulley"
KINDS = "amber birch copper denim ebony felt granite hemp ivory jade kelp linen"
PLACES = "Alderney Brixham Cromer Dunbar Exmouth Fowey Girvan Harwich"


def swapped(records, mark, old, new):
    return [record.replace(old, new) if mark in record else record for record in records]


def without(records, mark):
    return [record for record in records if mark not in record]


class Document:
    header, separator = "", "\n\n"

    def __init__(self, chance):
        self.chance = chance
        self._names = [f"{kind} {thing}" for kind, thing in product(KINDS.split(), THINGS.split())]
        chance.shuffle(self._names)

    def fresh(self):
        return self._names.pop()

    def amount(self):
        return f"{self.chance.randint(1000, 9999) / 100:.2f}"

    def place(self):
        return self.chance.choice(PLACES.split())

    def date(self):
        return f"2025-{self.chance.randint(1, 12):02}-{self.chance.randint(1, 28):02}"

    def start(self):
        return [self.record(self.fresh()) for _ in range(self.size)]

    def text(self, records):
        return self.header + self.separator.join(records) + "\n"

    def records(self, text):
        return text.removeprefix(self.header).rstrip("\n").split(self.separator)

    def edit(self, records):
        """One of the document's edits, about one of its records."""
        return self.chance.choice(list(self.edits(self.chance.choice(records))))


class Ledger(Document):
    path, size, placeholder = "books.ledger", 60, "; ... remaining transactions unchanged ..."

    def record(self, name):
        return f"{self.date()} {name.title()}\n    Expenses:{self.place()}    ${self.amount()}\n    Assets:Checking"

    def edits(self, record):
        date, payee, account, old = re.match(r"(\S+) (.+)\n +(\S+) +\$(\S+)", record).groups()
        new, other, added = self.amount(), self.fresh().title(), self.record(self.fresh())
        shown = "{} to {}, ${} from Assets:Checking for {}".format(
            *(re.match(r"(\S+) (.+)\n +(\S+) +\$(\S+)", added).group(1, 2, 4, 3))
        )
        bank = self.chance.choice(KINDS.split()).title() + self.fresh().split()[1].title()
        yield f"Add a payment on {shown}", lambda rs: [*rs, added]
        yield f"Remove the transaction with {payee} on {date}", lambda rs: without(rs, payee)
        yield f"Correct the amount of the {payee} transaction to ${new}", lambda rs: swapped(rs, payee, old, new)
        yield f"Rename the payee {payee} to {other}", lambda rs: swapped(rs, payee, payee, other)
        yield (
            f"Rename the account {account} to Expenses:{bank}",
            lambda rs: swapped(rs, "", f"{account} ", f"Expenses:{bank} "),
        )
        yield "Sort the transactions by date", sorted


class Table(Document):
    path, size, placeholder = "stock.csv", 120, "... (remaining rows unchanged) ..."
    header, separator = "item,depot,price,quantity,checked\n", "\n"

    def record(self, name):
        return f"{name},{self.place()},{self.amount()},{self.chance.randint(100, 999)},{self.date()}"

    def edits(self, record):
        item, depot, price, quantity, _ = record.split(",")
        new, count, added = self.amount(), self.chance.randint(100, 999), self.record(self.fresh())
        town = f"Port {self.fresh().title().replace(' ', '')}"
        yield f"Add this row: {added}", lambda rs: [*rs, added]
        yield f"Delete the row for the {item}", lambda rs: without(rs, item)
        yield f"Set the price of the {item} to {new}", lambda rs: swapped(rs, item, price, new)
        yield (
            f"Change the quantity of the {item} from {quantity} to {count}",
            lambda rs: swapped(rs, item, f",{quantity},", f",{count},"),
        )
        yield f"Rename the depot {depot} to {town}", lambda rs: swapped(rs, "", f",{depot},", f",{town},")
        yield "Sort the rows by item", sorted


class Prose(Document):
    path, size, placeholder = "guide.md", 40, "[The remaining sections are unchanged.]"
    header, separator = "# A guide to the collection\n\n## ", "\n\n## "

    def record(self, name):
        pick = self.chance.choice
        return (
            f"The {name}\n\nIt was {pick(['made', 'found', 'bought', 'repaired'])} in {self.place()} in "
            f"{self.chance.randint(1700, 1950)}, and {pick(['came to us', 'was given to the museum', 'went on show'])} "
            f"on {self.date()}.\n{pick(['Visitors', 'Children', 'Collectors', 'Scholars'])} "
            f"{pick(['admire', 'ask about', 'often miss'])} its {pick(['handle', 'base', 'markings', 'patina'])}.\n\n"
            f"The {name} weighs {self.amount()} kg and stands in room {self.chance.randint(10, 60)}."
        )

    def edits(self, record):
        title, weight = record.partition("\n")[0], re.search(r"weighs (\S+)", record)[1]
        name, new, other = title[4:], self.amount(), self.fresh()
        added, note = self.record(other), f" It is on loan to {self.place()} until {self.date()}."
        yield f"Add a section on the {other}", lambda rs: [*rs, added]
        yield f'Remove the section "{title}"', lambda rs: without(rs, title)
        yield f"Correct the weight of the {name} to {new} kg", lambda rs: swapped(rs, title, weight, new)
        yield f'Replace "{name}" with "{other}" throughout', lambda rs: swapped(rs, title, name, other)
        yield f"Mention the loan in the section on the {name}", lambda rs: [r + note * (title in r) for r in rs]
        yield f'Move the section "{title}" to the end', lambda rs: sorted(rs, key=lambda r: title in r)


class Module(Document):
    path, size, placeholder = "tariffs.py", 40, "# ... rest of the functions unchanged ..."
    header, separator = '"""Shipping tariffs."""\n\n\n', "\n\n\n"

    def record(self, name):
        return (
            f'def {name.replace(" ", "_")}_cost(weight):\n    """What it costs to ship to {self.place()}."""\n'
            f"    if weight > {self.chance.randint(100, 999)}:\n        return {self.amount()}\n"
            f"    rate = {self.amount()}\n    return weight * rate"
        )

    def edits(self, record):
        name, rate = re.match(r"def (\w+)", record)[1], re.search(r"rate = \S+", record)[0]
        new, other, mark = self.amount(), self.fresh(), f"def {name}("
        called, added = f"{other.replace(' ', '_')}_cost", self.record(other)
        guard = f'"""\n    if weight < 0:\n        raise ValueError("{name}: the weight is negative")\n'
        yield f"Add a function {called}", lambda rs: [*rs, added]
        yield f"Delete the unused function {name}", lambda rs: without(rs, mark)
        yield f"Change the rate in {name} to {new}", lambda rs: swapped(rs, mark, rate, f"rate = {new}")
        yield f"Rename {name} to {called}", lambda rs: swapped(rs, mark, name, called)
        yield f"Add type hints to {name}", lambda rs: swapped(rs, mark, "(weight):", "(weight: float) -> float:")
        if "raise" not in record:
            yield f"Make {name} reject a negative weight", lambda rs: swapped(rs, mark, '"""\n', guard)


DOCUMENTS = (Ledger, Table, Prose, Module)
