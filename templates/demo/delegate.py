"""The scripted delegate of `delegit demo`. Its argument names the edit."""

import sys
from pathlib import Path

LEDGER, HOME, HOUSE = Path("books.ledger"), Path("home.ledger"), Path("house.ledger")


def read(path):
    return path.read_text(encoding="utf-8").strip().split("\n\n")


def write(path, entries):
    path.write_text("\n\n".join(entries) + "\n", encoding="utf-8", newline="\n")


def sort():
    write(LEDGER, sorted(read(LEDGER)))


def shorten():
    notes = Path("notes.md")
    text = notes.read_text(encoding="utf-8")
    text = text.replace("It is important to remember that every single receipt should be kept for", "Keep receipts for")
    text = text.replace("a period of 24 months, in the blue folder", "two years in the blue folder")
    notes.write_text(text, encoding="utf-8", newline="\n")


def split(entries):
    for category in ("Food", "Home", "Travel"):
        write(Path(f"{category.lower()}.ledger"), [entry for entry in entries if f"Expenses:{category}" in entry])
    LEDGER.unlink()


def split_badly():
    entries = [entry.replace("$46.56", "$46.65") for entry in read(LEDGER)]
    del entries[17]
    split(entries)


def add_badly():
    entries = [entry.replace("$39.69", "$36.99") for entry in read(HOME)]
    del entries[4]
    write(HOME, [*entries, bill("2026/04/02 Hardware Barn", "$18.20")])


def rename():
    HOME.rename(HOUSE)


def add():
    write(HOUSE, [*read(HOUSE), bill("2026/04/09 Chimney Sweep", "$85.00")])


def bill(heading, amount):
    return f"{heading}\n    Expenses:Home             {amount}\n    Assets:Checking"


if __name__ == "__main__":
    globals()[sys.argv[1]]()
