"""What the gate answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from delegit.diff.patch import Patch
from delegit.frozen import Frozen

Severity = Literal["error", "warning"]
Reason = Literal["declared", "requested", "consequential", "systematic", "carried", "open-ended"]
Status = Literal["added", "deleted", "modified", "renamed"]
Examined = Literal["read", "identity", "exempt", "unchecked"]

_QUOTED = 2_000  # characters

KINDS = {
    "lost": "A unit, or part of one, is gone and nothing explains it.",
    "altered": "A value or wording changed and nothing explains it.",
    "invented": "Content appeared where the instruction left no room for any.",
    "duplicated": "A unit or block now stands twice.",
    "moved": "A unit changed place where its place carries meaning.",
    "placeholder": "A remark such as 'rest unchanged' stands where content vanished.",
    "truncated": "The file is cut off or emptied.",
    "syntax": "The file parsed before and no longer does.",
    "leaked": "A fence, chat text, an edit or conflict marker, or a line-number gutter got into the file.",
    "encoding": "Characters are garbled, or the encoding or BOM changed.",
    "line-ends": "The line ends changed.",
    "escapes": "Quotes, escapes or entities were rewritten.",
    "masked": "A mask was written over a value.",
    "comments": "Comments were stripped from content that stayed.",
    "undefined": "A name is used and its definition is gone or missing.",
    "tests": "Tests were removed, skipped or stripped of assertions.",
    "scope": "A file outside the step's scope changed.",
    "mode": "A file's mode changed, or it became a link.",
    "protected": "A protected path changed.",
    "settings": "What the gate checks was changed: `.delegit.toml`, or a mark that exempts a file.",
    "append-only": "An append-only file lost or changed existing content.",
    "retention": "Unexplained changes take the file under the retention floor.",
    "unchecked": "The file could not be examined.",
    "incomplete": "A reviewer found a place that the instruction applies to, and that was left as it was.",
}
"""Every kind of finding, with its meaning."""

SIGNS = frozenset(KINDS) - {"lost", "altered", "invented", "moved", "retention", "incomplete"}
"""The kinds that are damage or a breach of policy whatever was meant, so that no reviewer may clear them."""


class Finding(Frozen):
    """One fault. `message` is plain text and may hold anything that the files hold."""

    severity: Severity
    kind: str
    message: str
    path: str | None = None
    line: int | None = None
    base_path: str | None = None
    base_line: int | None = None
    unit: str | None = None
    before: str | None = None
    after: str | None = None
    allow: str | None = None  # the `--allow` that passes it and nothing else; None where nothing can
    patches: tuple[Patch, ...] = ()  # empty where the fault has no place, as with line ends
    certain: bool = True  # nothing in the instruction could have asked for it, so repair may put it back


class OpenChange(Frozen):
    """A change that passed without proof. `before` and `after` are the whole lines that it covers."""

    message: str
    path: str | None = None
    line: int | None = None
    base_path: str | None = None
    base_line: int | None = None
    unit: str | None = None
    before: str | None = None
    after: str | None = None
    facts: tuple[str, ...] = ()  # the figures, negations, links and checks that changed
    patches: tuple[Patch, ...] = ()

    def clipped(self, most: int = _QUOTED) -> OpenChange:
        """Small enough to print or to store."""
        before, after = (f"{t[:most]}…" if t and len(t) > most else t for t in (self.before, self.after))
        return replace(self, before=before, after=after, patches=())


class Explained(NamedTuple):
    """A change that passed, and why."""

    reason: Reason
    message: str
    path: str
    line: int | None = None
    unit: str | None = None


class FileReport(Frozen):
    """One touched file. Token counts are of its base version."""

    path: str | None
    base_path: str | None
    status: Status
    examined: Examined = "read"
    format: str | None = None
    note: str | None = None  # names a fallback, or why the file was not read
    structural: float = 1.0
    textual: float = 1.0
    retention: float = 1.0
    tokens: int = 0
    unexplained: int = 0  # tokens lost or altered with no explanation
    eroded: int = 0  # net tokens lost to edits that only an open-ended instruction explains; negative for a gain


class Cleared(Frozen):
    """A finding that a reviewer ruled to be no fault. Its `allow` clears it again with no reviewer."""

    finding: Finding
    reason: str


class Review(Frozen):
    """What came of asking a reviewer. The faults that it raised are among the report's findings."""

    by: str
    shortfall: str | None = None  # why not all was read: a failure, a missed decoy, the limit on tokens
    cleared: tuple[Cleared, ...] = ()
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False  # the reviewer did not count its tokens


class Report(Frozen):
    files: tuple[FileReport, ...] = ()
    findings: tuple[Finding, ...] = ()  # errors first
    explained: tuple[Explained, ...] = ()
    structural: float = 1.0
    textual: float = 1.0
    retention: float = 1.0
    moved: int = 0  # units that changed file or place and nothing else
    moved_kind: str = "unit"  # what most of those are
    open: tuple[OpenChange, ...] = ()
    proven: bool = False  # evidence accounts for every change, with no allowance
    review: Review | None = None  # None where no reviewer was asked
    strict: bool = False  # it passes only if it is verified or reviewed

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    @property
    def passed(self) -> bool:
        return not self.errors and (not self.strict or self.verified or self.reviewed)

    @property
    def verified(self) -> bool:
        """Whether it passed, and the gate proved every change."""
        return self.proven and not self.findings

    @property
    def reviewed(self) -> bool:
        """Whether a reviewer that caught its decoy read all that was open."""
        return self.review is not None and self.review.shortfall is None

    @property
    def is_noteworthy(self) -> bool:
        """Whether a pass is worth a word where most pass unverified, as with every commit or turn."""
        if self.review and (self.review.shortfall or self.review.cleared):
            return True
        return not self.reviewed and any(change.facts for change in self.open)

    @property
    def verdict(self) -> Literal["pass", "fail"]:
        return "pass" if self.passed else "fail"

    @property
    def allows(self) -> tuple[str, ...]:
        """The `--allow` specs that clear every error that can be cleared, and nothing else."""
        return specs_of(self.errors)


def specs_of(errors: Iterable[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(error.allow for error in errors if error.allow is not None))
