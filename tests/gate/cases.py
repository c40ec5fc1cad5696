"""A case is an honest edit that must pass, and the same edit with one fault, which must give one error."""

import re
from dataclasses import dataclass, replace

import pytest

from delegit.gate import Intent, Policy, check


def swap(old, new, count=-1):
    """Replace text in every file that has it."""

    def edit(files):
        assert any(old in text for text in files.values()), f"no file holds {old!r}"
        return {path: text.replace(old, new, count) for path, text in files.items()}

    return edit


def sub(pattern, new, count=0):
    """Replace a multi-line regular expression in every file."""

    def edit(files):
        edited = {path: re.sub(pattern, new, text, count=count, flags=re.M) for path, text in files.items()}
        assert edited != files, f"{pattern!r} changes nothing"
        return edited

    return edit


def drop_line(needle):
    return sub(rf"^.*{re.escape(needle)}.*\n", "")


def drop_block(needle):
    """Drop the run of lines between blank lines that holds the text."""
    return sub(rf"^(?:.+\n)*.*{re.escape(needle)}.*\n(?:.+\n)*\n?", "")


def append(text):
    return sub(r"\Z", lambda _: text)


def put(path, text):
    """Write one file; None deletes it."""
    return lambda files: {name: data for name, data in (files | {path: text}).items() if data is not None}


def only(path, edit):
    return lambda files: files | edit({path: files[path]})


def rename(old, new):
    return lambda files: {new if path == old else path: text for path, text in files.items()}


def move_block(needle, path, head=""):
    """Move a block between blank lines to the end of a file, which starts with `head` if it is new."""

    def edit(files):
        block = next(block for text in files.values() for block in text.split("\n\n") if needle in block)
        rest = drop_block(needle)(files)
        start = rest[path].rstrip("\n") + "\n\n" if path in rest else head
        return rest | {path: start + block.strip("\n") + "\n"}

    return edit


def sort_lines(key=None, skip=1, reverse=False):
    def arrange(lines):
        return "".join(lines[:skip] + sorted(lines[skip:], key=key, reverse=reverse))

    return lambda files: {path: arrange(text.splitlines(keepends=True)) for path, text in files.items()}


def edited(files, edits):
    for edit in edits if isinstance(edits, list) else [edits]:
        files = edit(files)
    return files


def judge(before, after, intent="", policy=None):
    """`check`, for trees that may hold text and a policy given as its table."""
    trees = (
        {path: data.encode() if isinstance(data, str) else data for path, data in t.items()} for t in (before, after)
    )
    return check(*trees, intent, Policy.from_table(policy or {}))


def describe(report):
    found = [
        f"{f.severity} {f.kind} {f.base_path}:{f.base_line}>{f.path}:{f.line} [{f.unit}] {f.message}"
        for f in report.findings
    ]
    return " | ".join(found or [f"passed: {e.reason}: {e.message}" for e in report.explained][:4]) or "no findings"


def kinds(report):
    return [finding.kind for finding in report.errors]


@dataclass(frozen=True)
class Fault:
    """The one error expected. `kind` may list alternatives; the other fields are parts of what is reported.

    The line reported for the base holds `was`, and the one reported for the result holds `now`.
    """

    kind: str
    unit: str = ""
    before: str = ""
    after: str = ""
    was: str = ""
    now: str = ""

    def verify(self, report, before, after):
        said = describe(report)
        assert len(report.errors) == 1, f"wanted one {self.kind}, got {said}"
        (found,) = report.errors
        assert found.kind in self.kind.split(), f"wanted {self.kind}, got {said}"
        for field in ("unit", "before", "after"):
            value = getattr(found, field) or ""
            assert getattr(self, field) in value, f"{field} is {value!r}, wanted {getattr(self, field)!r}: {said}"
        for files, path, line, needle in (
            (before, found.base_path, found.base_line, self.was),
            (after, found.path, found.line, self.now),
        ):
            if needle:
                assert line and needle in files[path].splitlines()[line - 1], f"not placed at {needle!r}: {said}"


def altered(unit, before, after):
    return Fault("altered", unit, before, after, was=before, now=after)


def lost(unit, was=None):
    return Fault("lost", unit, was=unit if was is None else was)


@dataclass(frozen=True)
class Case:
    """`damage` is applied after `honest`. With no honest edit, the case is the fault alone."""

    name: str
    instruction: str
    files: dict
    honest: object = None
    damage: object = None
    fault: Fault | None = None
    reason: str = ""
    policy: dict | None = None

    def passes(self):
        report = judge(self.files, edited(self.files, self.honest), self.instruction, self.policy)
        assert report.passed, f"false alarm: {describe(report)}"
        reasons = {explained.reason for explained in report.explained}
        assert not self.reason or self.reason in reasons, f"explained as {reasons}, not as {self.reason}"

    def is_refused(self):
        after = edited(edited(self.files, self.honest or []), self.damage)
        intent = Intent(self.instruction)
        report = judge(self.files, after, intent, self.policy)
        self.fault.verify(report, self.files, after)
        allowed = judge(self.files, after, replace(intent, allow=report.allows), self.policy)
        assert allowed.passed, f"{report.allows} leaves {describe(allowed)}"


def each(*cases):
    """Parametrize a test over the two halves of each case, as `half`."""
    honest = [pytest.param(case.passes, id=f"{case.name}-honest") for case in cases if case.honest]
    damaged = [pytest.param(case.is_refused, id=f"{case.name}-damaged") for case in cases if case.damage]
    return pytest.mark.parametrize("half", honest + damaged)
