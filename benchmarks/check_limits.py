"""Run `delegit check` on changes at and past its limits. None may pass without a finding.

python -m benchmarks.check_limits [WORD...]    only the cases whose names hold a word
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks import workloads
from benchmarks.timing import CHECK, commit_change, compile_bytecode, measure

SIZE = 50_000_000
MOST_SECONDS, MOST_MEGABYTES = 120, 2_000

Version = str | bytes | None


@cache
def table() -> str:
    return workloads.HEADER + "".join(workloads.rows(SIZE // 65))


@cache
def prose() -> str:
    return "".join(workloads.sections(1000)) * (SIZE // 460_000)


def records() -> str:
    return "[" + ",".join(f'{{"id":{n},"price":2.5}}' for n in range(SIZE // 26)) + "]"


def one_digit(text: str) -> tuple[str, str]:
    middle = len(text) // 2
    return text, text[:middle] + text[middle:].replace("2", "3", 1)


def one_paragraph(text: str) -> tuple[str, str]:
    start = text.index("\n\n", text.index("## ", len(text) // 2))
    return text, text[:start] + text[text.index("\n\n", start + 2) :]


def nested(opening: str, closing: str, head: str = "") -> tuple[str, str]:
    return tuple(f"{head}{opening * 100_000}{value}{closing * 100_000}\n" for value in (46, 47))


def word_file(paragraphs: int) -> bytes:
    link = '<Relationship Id="1" Type="http://example.org/officeDocument" Target="word/document.xml"/>'
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        with archive.open("word/document.xml", "w") as part:
            part.write(b"<document><body>")
            for _ in range(paragraphs):
                part.write(b"<p><r><t>" + b"word " * 2_000 + b"</t></r></p>")
            part.write(b"</body></document>")
    return data.getvalue()


def entities(value: int) -> str:
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    return f'<!DOCTYPE a [<!ENTITY e0 "x">{levels}]>\n<a>\n<b>&e12;</b>\n<c>{value}</c>\n</a>\n'


CASES: dict[str, tuple[str, Callable[[], tuple[Version, Version]]]] = {
    "50 MB of CSV, one wrong digit": ("a.csv", lambda: one_digit(table())),
    "50 MB of CSV, every row edited": ("a.csv", lambda: (table(), table().replace("2024", "2025"))),
    "50 MB of CSV, emptied": ("a.csv", lambda: (table(), "")),
    "50 MB of CSV, added": ("a.csv", lambda: (None, table())),
    "50 MB of CSV, deleted": ("a.csv", lambda: (table(), None)),
    "50 MB of Markdown, one paragraph lost": ("a.md", lambda: one_paragraph(prose())),
    "50 MB of Markdown, cut in half": ("a.md", lambda: (prose(), prose()[: SIZE // 2])),
    "50 MB of JSON on one line, one wrong digit": ("a.json", lambda: one_digit(records())),
    "50 MB of words on one line, one wrong digit": ("a.txt", lambda: one_digit("row 12 of it " * (SIZE // 13))),
    "50 MB in one word, one wrong digit": ("a.csv", lambda: one_digit("a2" * (SIZE // 2))),
    "70 MB, one wrong digit": ("a.csv", lambda: one_digit((table() * 2)[:70_000_000])),
    "just within the limit: 120,000 rows, all edited": (
        "a.csv",
        lambda: (text := "".join(workloads.rows(120_000)), text.replace("2024", "2025", 119_999)),
    ),
    "JSON nested 100,000 deep": ("a.json", lambda: nested("[", "]")),
    "YAML nested 100,000 deep": ("a.yaml", lambda: nested("[", "]", "a: ")),
    "XML nested 100,000 deep": ("a.xml", lambda: nested("<a>", "</a>")),
    "Python nested 100,000 deep, one function lost": (
        "a.py",
        lambda: tuple(nested("(", ")", "".join(workloads.functions(count)) + "RATE = ")[0] for count in (9, 8)),
    ),
    "XML entities that would expand to 1 TB": ("a.xml", lambda: (entities(46), entities(47))),
    "a Word file that expands to 1 GB": ("a.docx", lambda: (word_file(2), word_file(100_000))),
}


def is_bounded(name: str) -> bool:
    path, make = CASES[name]
    before, after = ({} if version is None else {path: version} for version in make())
    with TemporaryDirectory() as scratch:
        cost = measure(CHECK, commit_change(Path(scratch), before, after, "Reformat the file"))
    said = cost.findings[0]["message"][:90] if cost.findings else "NOTHING"
    print(f"| {name} | {cost.processor_seconds:.1f} | {cost.megabytes:,.0f} | {cost.code} | {said} |", flush=True)
    return bool(cost.findings) and cost.processor_seconds <= MOST_SECONDS and cost.megabytes <= MOST_MEGABYTES


def main(words: list[str]) -> int:
    compile_bytecode()
    print("| Change | Processor seconds | Peak MB | Exit code | First finding |\n|---|--:|--:|--:|---|")
    results = [is_bounded(name) for name in CASES if not words or any(word in name for word in words)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
