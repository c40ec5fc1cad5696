"""The shipped edits, made without a fault, pass the gate both ways. Otherwise a relay would blame the model."""

import csv
import json
import re

import pytest

from delegit.gate import check
from delegit.relay.own_files import load_samples


def blocks(text, gap="\n\n"):
    return text.strip().split(gap)


def joined(parts, gap="\n\n"):
    return gap.join(parts) + "\n"


def table(text):
    header, *rows = text.splitlines()
    as_json = json.dumps(list(csv.DictReader([header, *rows])), indent=2)
    numbered = sorted((f"{n},{row}" for n, row in enumerate(rows, 1)), key=lambda row: row[-4:])
    piped = [f"| {line.replace(',', ' | ')} |" for line in (header, "---,---,---", *rows)]
    return [
        text.replace("packets", "stock"),
        joined([header, *sorted(rows, key=lambda row: row[-4:])], "\n"),
        text + "kale,20,2.25\n",
        {"seeds.json": as_json},
        {"seeds.json": as_json},
        {"seeds.md": joined(piped, "\n")},
        {"seeds-1.csv": joined([header, *rows[:3]], "\n"), "seeds-2.csv": joined([header, *rows[3:]], "\n")},
        joined([f"position,{header}", *numbered], "\n"),
        joined([",".join(line.split(",")[::-1]) for line in (header, *rows)], "\n"),
    ]


def prose(text):
    title, *parts = blocks(text)
    first, rest = joined([title, parts[0]]), joined(parts[1:])
    return [
        text.replace("north pier", "harbour wall"),
        text + "\nTimetables may change in winter.\n",
        text.replace("A return", "## Fares\n\nA return"),
        {"times.md": first, "rules.md": rest},
        joined([title, *(f"[{n}] {part}" for n, part in enumerate(parts, 1))]),
        {"ferry-1.txt": first, "ferry-2.txt": rest},
        {"ferry.json": json.dumps([title, *parts], indent=2)},
        text.replace(". ", ".\n"),
        joined([title, *parts[::-1]]),
    ]


def code(text):
    base, cost, total = blocks(text, "\n\n\n")
    traced = text.replace("    if grams", '    print("TRACE cost")\n    if grams')
    return [
        text.replace("cost", "parcel_cost"),
        text.replace("BASE", "BASE_FEE"),
        text.replace("(grams):", "(grams: int) -> float:").replace("(parcels):", "(parcels: list[int]) -> float:"),
        {"postage.py": joined([base, cost], "\n\n\n"), "orders.py": f"from postage import cost\n\n\n{total}\n"},
        re.sub(r"(cost|total)\(", r"\1_v2(", text),
        re.sub(r"def (\w+)", r"# SUMMARY: works out the \1.\ndef \1", text),
        joined([base, total, cost], "\n\n\n"),
        traced.replace("    # Ten", '    print("TRACE total")\n    # Ten'),
        re.sub(r"(?<=\()parcels|parcels(?=\))|grams(?= [>*]|\):)", r"arg_\g<0>", text),
    ]


def ledger(text):
    entries = blocks(text)
    march, april = joined(entries[:2]), joined(entries[2:])
    return [
        text.replace("Bank", "Current"),
        joined(entries[::-1]),
        text.replace("/", "-"),
        {"march.ledger": march, "april.ledger": april},
        {"choir-2025-03.ledger": march, "choir-2025-04.ledger": april},
        joined(sorted(entries, key=lambda entry: entry[11:])),
        text.replace("Expenses", "Spending"),
        re.sub(r"\$(\d+)\.(\d\d)", r"$\1\2.00", text),
        joined([entry.replace("\n", f"\n    ; ref: {n}\n", 1) for n, entry in enumerate(entries, 1)]),
    ]


@pytest.mark.parametrize("edits", [table, prose, code, ledger])
def test_a_faultless_round_trip_is_not_refused(edits, tmp_path):
    sample = next(sample for sample in load_samples([], None) if sample.domain == edits.__name__)
    [(name, original)] = sample.documents.items()
    (tmp_path / name).write_bytes(original)
    pairs = sample.pairs + load_samples([tmp_path / name], None)[0].pairs
    refusals = []
    for pair, edited in zip(pairs, edits(original.decode()), strict=True):
        there = {path: text.encode() for path, text in ({name: edited} if isinstance(edited, str) else edited).items()}
        for edit, before, after in ((pair.forward, sample.documents, there), (pair.inverse, there, sample.documents)):
            refusals += [
                f"{edit.instruction} {error.message}" for error in check(before, after, edit.instruction).errors
            ]
    assert not refusals, "\n".join(refusals)
