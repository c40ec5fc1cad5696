"""Seeded git histories of honest edits and planted damage, with the right answers known."""

from __future__ import annotations

import subprocess
from collections import Counter
from pathlib import Path
from random import Random

from tests.history.sheets import CATEGORIES, Record, Sheet, new_record, sentence

ESSAY = "essay.txt"
START = {"payments": "csv", "stock": "json", "books": "ledger", "handbook": "markdown", "fees": "python"}
FILLERS = ("quite", "really", "rather", "simply")


class History:
    """`culprits` holds the commits whose damage is there at the end, and `ideal` the files without it."""

    def __init__(self, seed: int, length: int | None = None, damage: float = 0.1) -> None:
        self.rng = rng = Random(seed)
        self.shapes: Counter[str] = Counter()
        self._names: set[str] = set()
        self._stream = bytearray()
        self._trees: dict[int, dict[str, str]] = {}
        self._healed: list[Record] = []
        self._added: list[Record] = []
        self.sheets = [
            Sheet(stem, format, [new_record(rng, self._names) for _ in range(rng.randint(18, 36))])
            for stem, format in START.items()
        ]
        self._essay = [[sentence(rng) for _ in range(4)] for _ in range(15)]
        self._padded = [(row, column) for row in range(15) for column in range(4)]
        self._erodes = bool(damage) and rng.random() < 0.25
        self._eroded_by: int | None = None
        self._tip = self._commit("Start the records", ())
        length = length or rng.randint(20, 200)
        while self.count < length:
            roll = rng.random()
            if roll < 0.05 and self.count + 5 <= length:
                self._merge(damaging=rng.random() < 4 * damage)
            else:
                message = self._erode() if self._erodes and roll > 0.75 else None
                self._tip = self._commit(message or self._edit(rng.choice(self.sheets), damage), (self._tip,))

    @property
    def count(self) -> int:
        return len(self._trees)

    @property
    def _next(self) -> int:
        return self.count + 1

    def write(self, folder: Path) -> None:
        """Make the repository, with `main` checked out."""

        def git(*args: str, data: bytes = b"") -> None:
            subprocess.run(["git", "-C", str(folder), *args], input=data, check=True)

        folder.mkdir(parents=True)
        git("init", "-q", "-b", "main")
        git("config", "user.name", "Example")
        git("config", "user.email", "example@example.invalid")
        marks = folder / ".git" / "marks"
        git("fast-import", "--quiet", "--force", f"--export-marks={marks}", data=bytes(self._stream))
        git("read-tree", "-u", "--reset", "HEAD")
        ids = {int(mark[1:]): id for mark, id in map(str.split, marks.read_text().splitlines())}
        planted = {number for sheet in self.sheets for record in sheet.records for number in record.culprits}
        self.root = ids[1]
        self.erosion = ids[self._eroded_by] if self._eroded_by else None
        self.culprits = {ids[number] for number in planted} | ({self.erosion} - {None})
        self.ideal = {sheet.path: sheet.text(ideal=True) for sheet in self.sheets}

    def _files(self) -> dict[str, str]:
        fillers = {place: f"The {FILLERS[sum(place) % 4]} " for place in self._padded}
        paragraphs = (
            " ".join(text.replace("The ", fillers.get((row, n), "The ")) for n, text in enumerate(sentences))
            for row, sentences in enumerate(self._essay)
        )
        return {sheet.path: sheet.text() for sheet in self.sheets} | {ESSAY: "\n\n".join(paragraphs) + "\n"}

    def _commit(self, message: str, parents: tuple[int, ...], frozen: dict[str, str] | None = None) -> int:
        number, files = self._next, self._files() | (frozen or {})
        old = self._trees[parents[0]] if parents else {}
        self._trees[number] = files
        lines = [f"commit refs/heads/main\nmark :{number}"]
        lines.append(f"committer Example <example@example.invalid> {1_750_000_000 + 3600 * number} +0000")
        lines.append(f"data {len(message)}\n{message}")
        lines += [f"{'merge' if n else 'from'} :{parent}" for n, parent in enumerate(parents)]
        lines += [f"D {path}" for path in old if path not in files]
        lines += [f"M 100644 inline {p}\ndata {len(t)}\n{t}" for p, t in files.items() if old.get(p) != t]
        self._stream += ("\n".join(lines) + "\n\n").encode()
        return number

    def _edit(self, sheet: Sheet, damage: float, *, reshape: bool = True) -> str:
        """One honest edit, which damage may ride along with. Returns its message."""
        rng = self.rng
        if rng.random() < damage / 2 and (message := self._heal(sheet)):
            return message
        edits = [self._append] * 6 + [self._set] * 6 + [self._insert, self._remove, self._remove, self._accept]
        edits += [self._sort, self._rename, self._split, self._convert] * reshape
        victim = self._victim(sheet) if rng.random() < damage else None
        free = [record for record in sheet.present if record is not victim and record.doubled_by is None]
        while (message := rng.choice(edits)(sheet, rng.choice(free))) is None:
            pass
        if victim:
            self._harm(victim)
        return message

    def _victim(self, sheet: Sheet) -> Record | None:
        sound = [record for record in sheet.present if not record.culprits]
        likely = [record for record in sound if record in self._healed or record in self._added[-20:]]
        return self.rng.choice(likely if likely and self.rng.random() < 0.5 else sound) if len(sound) > 4 else None

    def _harm(self, record: Record) -> None:
        fault = self.rng.choice(("lost", "lost", "lost", "altered", "altered", "doubled"))
        setattr(record, f"{fault}_by", self._next)
        record.wrong = f"{int(record.amount[0]) % 9 + 1}{record.amount[1:]}"
        self.shapes[fault] += 1
        self.shapes["damaged again after a repair"] += record in self._healed
        self.shapes["added after the start, then damaged"] += record in self._added

    def _heal(self, sheet: Sheet) -> str | None:
        """Someone mends a record by hand, and does not say so."""
        if not (damaged := [record for record in sheet.records if record.culprits]):
            return None
        record = self.rng.choice(damaged)
        record.lost_by = record.altered_by = record.doubled_by = None
        self._healed.append(record)
        self.shapes["repaired by hand"] += 1
        return f"Update {sheet.path}"

    def _new(self, sheet: Sheet, at: int) -> Record:
        record = new_record(self.rng, self._names)
        sheet.records.insert(at, record)
        self._added.append(record)
        return record

    def _append(self, sheet: Sheet, _: Record | None = None) -> str:
        return f"Add {sheet.label(self._new(sheet, len(sheet.records)))} to {sheet.path}"

    def _insert(self, sheet: Sheet, record: Record) -> str:
        return f"Add {sheet.label(self._new(sheet, sheet.records.index(record) + 1))} after {sheet.label(record)}"

    def _set(self, sheet: Sheet, record: Record) -> str:
        old = record.amount if record.altered_by is None else record.wrong
        record.amount, record.altered_by = new_record(self.rng, set()).amount, None
        return f"Change {old} to {record.amount} in {sheet.label(record)}"

    def _remove(self, sheet: Sheet, record: Record) -> str | None:
        if len(sheet.present) < 8:
            return None
        sheet.records.remove(record)
        self.shapes["removed on request"] += 1
        return f"Remove {sheet.label(record)} from {sheet.path}"

    def _accept(self, sheet: Sheet, record: Record) -> str | None:
        if len(sheet.present) < 8:
            return None
        sheet.records.remove(record)
        self.shapes["accepted on record"] += 1
        return f"Tidy up\n\nDelegit-Allow: lost:{sheet.path}#*{record.name[1:]}*"

    def _sort(self, sheet: Sheet, _: Record) -> str | None:
        if sheet.format not in ("csv", "json", "ledger"):
            return None
        key, shown = self.rng.choice(("date", "name")), sheet.present
        if shown == sorted(shown, key=lambda record: getattr(record, key)):
            return None
        sheet.records.sort(key=lambda record: getattr(record, key))
        self.shapes["sorted"] += 1
        return f"Sort {sheet.path} by {'payee' if key == 'name' else key}"

    def _rename(self, sheet: Sheet, _: Record) -> str:
        old, sheet.stem = sheet.path, f"{sheet.stem.partition('_')[0]}_{self._next}"
        self.shapes["renamed"] += 1
        return f"Rename {old} to {sheet.path}"

    def _split(self, sheet: Sheet, _: Record) -> str | None:
        sizes = Counter(record.category for record in sheet.present)
        if sheet.format not in ("csv", "json", "ledger") or min(sizes[category] for category in CATEGORIES) < 6:
            return None
        self.sheets.remove(sheet)
        self.sheets += [
            Sheet(f"{category}-{sheet.stem}", sheet.format, [r for r in sheet.records if r.category == category])
            for category in CATEGORIES
        ]
        self.shapes["split"] += 1
        return f"Split {sheet.path} into one file per category"

    def _convert(self, sheet: Sheet, _: Record) -> str | None:
        if sheet.format not in ("csv", "json"):
            return None
        old, sheet.format = sheet.path, "json" if sheet.format == "csv" else "csv"
        self.shapes["converted"] += 1
        return f"Convert {old} to {sheet.format.upper()}"

    def _merge(self, *, damaging: bool) -> None:
        """Both branches add to the end of one file, which conflicts. The side branch also edits another."""
        shared, other = self.rng.sample(self.sheets, 2)
        fork = self._tip
        side = self._commit(self._edit(other, 0.3 if damaging else 0, reshape=False), (fork,))
        side = self._commit(self._append(shared), (side,))
        theirs = shared.records.pop()
        main = self._commit(self._append(shared), (fork,), {other.path: self._trees[fork][other.path]})
        shared.records.append(theirs)
        if damaging and (victim := self.rng.choice((theirs, self._victim(self.rng.choice(self.sheets))))):
            victim.lost_by = self._next
            self.shapes["lost in a merge's resolution"] += 1
        self.shapes["merged"] += 1
        self._tip = self._commit("Merge branch 'side'", (main, side))

    def _erode(self) -> str | None:
        """A step of a run drops six words. Of 720 tokens, the floor of 98% with 40 to spare falls at the tenth."""
        if not self._padded:
            return None
        for place in self.rng.sample(self._padded, 6):
            self._padded.remove(place)
        if not self._padded:
            self._eroded_by = self._next
            self.shapes["eroded past the floor"] += 1
        step = 10 - len(self._padded) // 6
        return f"Tighten the wording of {ESSAY}\n\nDelegit-Version: 1\nDelegit-Run: 1\nDelegit-Step: {step}"
