"""What there is to decide on, and what every kind of subject has to offer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from delegit.errors import DelegitError
from delegit.gate import File, Finding, Policy, Report
from delegit.git import Repo
from delegit.git.files import changed_files
from delegit.history.context import in_lines
from delegit.paths import matches
from delegit.repair.mends import Unclear
from delegit.repair.planning import damage_in
from delegit.repair.reverting import OPEN, reverted_files
from delegit.steps.attempts import Attempt

_BREADTH = {"errors": 1, OPEN: 1, "all": 2}


@dataclass(frozen=True, slots=True)
class Item:
    number: int
    finding: Finding  # an open change has the kind `open`
    shown: Finding  # the same, with whole lines for its before and after

    @property
    def can_keep(self) -> bool:
        return self.finding.allow is not None or self.finding.severity != "error"


@dataclass(frozen=True, slots=True)
class Outcome:
    errors: tuple[Finding, ...]  # those that still stand
    allow: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # in which something was put back
    commit: str | None = None  # that landed
    attempt: Attempt | None = None  # as it landed, or was refused again


class Subject(Protocol):
    title: str
    items: list[Item]

    def obstacle(self, back: Sequence[Item]) -> str | None:
        """Why these cannot be put back together. Nothing is changed."""

    def finish(self, keep: Sequence[Item], back: Sequence[Item]) -> Outcome: ...


class Difference:
    """The items of one change between two trees, and the files without some of them."""

    def __init__(self, repo: Repo, base: str | None, tree: str, report: Report, policy: Policy) -> None:
        self._report, self._policy = report, policy
        self._before, self._after = changed_files(repo, base, tree)
        floors = {error.allow: error for error in damage_in(report) if error.kind == "retention"}  # with their places
        findings = [floors.get(finding.allow, finding) for finding in report.findings]
        for c in report.open:
            message = c.message + "".join(f"; {fact}" for fact in c.facts if fact not in c.message)
            place = c.path, c.line, c.base_path, c.base_line, c.unit
            findings.append(Finding("warning", OPEN, message, *place, c.before, c.after, patches=c.patches))
        shown = in_lines(repo, base, tree, findings)
        self.items = [Item(n, *pair) for n, pair in enumerate(zip(findings, shown, strict=True), 1)]

    def without(self, back: Sequence[Item]) -> dict[str, File | None]:
        try:
            return self._without(back)
        except Unclear as unclear:
            numbers = ", ".join(str(item.number) for item in back)
            hint = "Nothing was changed. Keep it or skip it, and edit the file by hand."
            raise DelegitError(f"Cannot put back {numbers}: the edit {unclear}.", hint) from None

    def obstacle(self, back: Sequence[Item]) -> str | None:
        try:
            self._without(back)
        except Unclear as unclear:
            return f"the edit {unclear}"
        return None

    def _without(self, back: Sequence[Item]) -> dict[str, File | None]:
        if not back:
            return {}
        chosen = [item.finding for item in back]
        others = [item.finding for item in self.items if item not in back]
        is_reordered = bool(self._report.moved)
        return reverted_files(self._before, self._after, chosen, others, self._policy, is_reordered=is_reordered)


def allowances(keep: Sequence[Item], report: Report) -> tuple[str, ...]:
    """The exact allowances of what was kept, as they are in `report`, which judged the files once the rest was back.

    Twins are told apart by a count, so the allowance of one changes when the other goes.
    """

    def key(finding: Finding) -> tuple[str | None, ...]:
        return finding.kind, finding.base_path or finding.path, finding.unit, finding.before, finding.after

    wanted = Counter(key(item.finding) for item in keep)
    given = {item.finding.allow for item in keep}
    specs = []
    for finding in sorted(report.findings, key=lambda finding: finding.allow not in given):
        if finding.allow and (wanted[key(finding)] > 0 or finding.allow in given):
            wanted[key(finding)] -= 1
            specs.append(finding.allow)
    return tuple(dict.fromkeys(specs))


def chosen(repo: Repo, items: Sequence[Item], keep: Sequence[str], back: Sequence[str]) -> list[list[Item]]:
    """The items that `--keep` and `--put-back` name. Where both name one, the narrower word wins."""
    keeps: dict[int, bool] = {}
    for breadth in (0, 1, 2):
        named = [
            {item.number for word in words if _BREADTH.get(word, 0) == breadth for item in _named(repo, items, word)}
            for words in (keep, back)
        ]
        if both := named[0] & named[1] - keeps.keys():
            raise DelegitError(f"Item {min(both)} cannot be both kept and put back.", "Name it once.")
        keeps = dict.fromkeys(named[0], True) | dict.fromkeys(named[1], False) | keeps
    kept, gone = ([item for item in items if keeps.get(item.number) is side] for side in (True, False))
    for item in kept:
        if not item.can_keep:
            hint = "Put it back, or first change .delegit.toml yourself."
            raise DelegitError(f"Item {item.number} cannot be kept: nothing can allow {item.finding.kind}.", hint)
    return [kept, gone]


def _named(repo: Repo, items: Sequence[Item], word: str) -> list[Item]:
    if word == "all":
        return list(items)
    found: list[Item] = []
    if re.fullmatch(r"\d+(-\d+)?(,\d+(-\d+)?)*", word, re.ASCII):
        spans = [(int(part.partition("-")[0]), int(part.rpartition("-")[2])) for part in word.split(",")]
        if all(1 <= first <= last <= len(items) for first, last in spans):
            found = [item for item in items if any(first <= item.number <= last for first, last in spans)]
    elif word in ("errors", OPEN):
        return [i for i in items if (i.finding.kind == OPEN if word == OPEN else i.finding.severity == "error")]
    elif not (found := [item for item in items if item.finding.allow == word]):
        paths = [repo.from_root(word)]
        places = ((item, path) for item in items for path in {item.finding.path, item.finding.base_path} if path)
        found = [item for item, path in places if matches(path, paths, anchored=True)]
    if not found:
        hint = "Give numbers such as 1,3-5, a path, `errors`, `open` or `all`. --list shows the items."
        raise DelegitError(f"'{word}' names none of the {len(items)} items.", hint)
    return found
