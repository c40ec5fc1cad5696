"""Files made of records, which can be written as they are, or as they would be without their damage."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from random import Random

CATEGORIES = ("food", "travel", "office")
EXTENSIONS = {"csv": "csv", "json": "json", "ledger": "ledger", "markdown": "md", "python": "py"}
NOUNS = """archive barge beacon cellar channel crane dock engine ferry gauge harbour hatch inspector journal keel ladder
lantern manifest mooring pilot pump quay rudder schedule signal tender tide valve warden winch""".split()  # noqa: SIM905
VERBS = "carries checks covers feeds guides holds lifts marks needs reaches replaces serves steadies tests".split()  # noqa: SIM905
ADJECTIVES = "eastern floating heavy inner lower narrow northern outer rusty spare steel upper wooden".split()  # noqa: SIM905


@dataclass(eq=False)
class Record:
    name: str
    date: str
    category: str
    amount: str
    sentences: list[str]
    lost_by: int | None = None  # the numbers of the commits at fault
    altered_by: int | None = None
    doubled_by: int | None = None
    wrong: str = ""
    hidden: bool = False  # it exists on another branch only

    @property
    def culprits(self) -> set[int]:
        return {self.lost_by, self.altered_by, self.doubled_by} - {None}


def sentence(rng: Random) -> str:
    things = (f"{rng.choice(ADJECTIVES)} {rng.choice(NOUNS)}" for _ in range(3))
    return "The {} {verb} the {} beside the {}.".format(*things, verb=rng.choice(VERBS))


def new_record(rng: Random, taken: set[str]) -> Record:
    name = ""
    while not name or name in taken:
        name = "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4))
    taken.add(name)
    date = f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
    amount = f"{rng.randint(11, 989)}.{rng.randint(0, 9)}{rng.randint(1, 9)}"
    return Record(name, date, rng.choice(CATEGORIES), amount, [sentence(rng) for _ in range(2)])


@dataclass(eq=False)
class Sheet:
    stem: str
    format: str
    records: list[Record] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"{self.stem}.{EXTENSIONS[self.format]}"

    @property
    def present(self) -> list[Record]:
        return [record for record in self.records if record.lost_by is None and not record.hidden]

    def label(self, record: Record) -> str:
        """What an instruction calls a record."""
        noun = {"csv": "row", "json": "entry", "ledger": "transaction", "markdown": "section", "python": "function"}
        return f"the {record.name if self.format == 'python' else record.name.title()} {noun[self.format]}"

    def text(self, *, ideal: bool = False) -> str:
        if ideal:
            shown = [(record, record.amount) for record in self.records]
        else:
            shown = [
                (record, record.amount if record.altered_by is None else record.wrong)
                for record in self.present
                for _ in range(1 if record.doubled_by is None else 2)
            ]
        return WRITERS[self.format](shown)


def _csv(shown: list[tuple[Record, str]]) -> str:
    rows = (f"{r.name.title()},{r.date},{r.category},{amount}\n" for r, amount in shown)
    return "payee,date,category,amount\n" + "".join(rows)


def _json(shown: list[tuple[Record, str]]) -> str:
    rows = [{"payee": r.name.title(), "date": r.date, "category": r.category, "amount": float(a)} for r, a in shown]
    return json.dumps(rows, indent=2) + "\n"


def _ledger(shown: list[tuple[Record, str]]) -> str:
    return "\n".join(
        f"{r.date} {r.name.title()}\n    Expenses:{r.category.title()}  ${amount}\n    Assets:Bank\n"
        for r, amount in shown
    )


def _markdown(shown: list[tuple[Record, str]]) -> str:
    return "# Handbook\n" + "".join(
        f"\n## {r.name.title()}\n\n{' '.join(r.sentences)}\n\nIts upkeep costs {amount} euros a month.\n"
        for r, amount in shown
    )


def _python(shown: list[tuple[Record, str]]) -> str:
    return '"""Fees."""\n' + "".join(
        f'\n\ndef {r.name}(weight):\n    """{r.sentences[0]}"""\n'
        f"    fee = weight * {amount}\n    return round(fee, 2)\n"
        for r, amount in shown
    )


WRITERS = {"csv": _csv, "json": _json, "ledger": _ledger, "markdown": _markdown, "python": _python}
