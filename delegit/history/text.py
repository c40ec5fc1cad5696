"""Find the commit that lost a given text, whether it was asked to or not. The gate is not needed for that."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from delegit.diff.patch import Patch
from delegit.errors import DelegitError
from delegit.formats.storage import decode
from delegit.gate import Finding
from delegit.git import Commit, Repo
from delegit.git.files import load
from delegit.git.objects import MISSING_HINT, Change
from delegit.history.ranges import Range, changed_paths, cut_off, related_paths, too_shallow
from delegit.history.search import Culprit, Search
from delegit.paths import matches
from delegit.steps.record import record_of

_PLAINLY = ("--no-color", "--no-textconv", "--no-recurse-submodules")
_CONTEXT = 200  # characters on either side of the text that a finding shows at most


def find_text(repo: Repo, span: Range, text: str, paths: Sequence[str] = ()) -> Search:
    """The last commit that removed the last copy. Text that was only wrapped anew or moved is not lost."""
    commits = span.commits(repo)
    edge = cut_off(repo, commits)
    commits = [commit for commit in commits if commit not in edge]
    finder = _Finder(repo, text, related_paths(repo, commits, paths) if paths else None)
    search = Search(span, (), len(commits))
    if holders := finder.holders(span.tip, paths):
        return replace(search, text="present", holders=holders)
    for commit in reversed(commits):
        if (loss := finder.loss(commit)) is not None:
            finding = finder.finding(loss)
            return replace(search, culprits=(Culprit(commit, record_of(commit), (finding,), (finding,)),), text="lost")
        if holders := finder.arrived(span.tip):
            return replace(search, text="present", holders=holders)
    if edge:
        raise too_shallow(edge[-1])
    return replace(search, text="absent")


class _Finder:
    def __init__(self, repo: Repo, text: str, names: Collection[str] | None) -> None:
        if not (words := text.split()):
            raise DelegitError("The text to look for is empty.", 'Give some of its words: --text "net of tax"')
        self._repo, self._names, self._word = repo, names, max(words, key=len)
        self._pattern = re.compile(r"\s+".join(map(re.escape, words)))
        self._holds: dict[str, bool] = {}
        self._seen_in: list[Change] = []

    def holders(self, tip: str, paths: Sequence[str]) -> tuple[str, ...]:
        """The plain files that hold the text at the tip."""
        found = self._repo.git("grep", "-lzF", *_PLAINLY, "-e", self._word, tip, ok=(0, 1))
        names = (name.partition(":")[2] for name in found.split("\0")[:-1])
        wanted = (n for n in names if not paths or matches(n, paths, anchored=True) or n in (self._names or ()))
        return tuple(name for name in wanted if self._is_in(tip, name))

    def arrived(self, tip: str) -> tuple[str, ...]:
        """Those that git's own search cannot read, such as UTF-16 and office files, turn up on the way back."""
        seen, self._seen_in = self._seen_in, []
        return tuple(change.path for change in seen if self._is_in(tip, change.path))

    def loss(self, commit: Commit) -> Change | None:
        """The file from which a commit took the text. A merge is to blame unless one of its sides had removed it."""
        sides = [self._lost_in(changed_paths(self._repo, commit, n)) for n in range(max(1, len(commit.parents)))]
        loss = next(filter(None, sides), None)
        if loss is None or all(sides):
            return loss
        holding = commit.parents[sides.index(loss)]
        for parent in (parent for parent, side in zip(commit.parents, sides, strict=True) if side is None):
            if self._lost_in(self._repo.changes(self._repo.merge_base(holding, parent), parent)):
                return None
        return loss

    def finding(self, loss: Change) -> Finding:
        old, new = self._text(loss.path, loss.old, loss.old_mode), self._text(loss.path, loss.new, loss.new_mode)
        match = self._pattern.search(old)
        assert match is not None
        start, end = match.span()
        lines = old[:start].rpartition("\n")[2][-_CONTEXT:] + match[0] + old[end:].partition("\n")[0][:_CONTEXT]
        line, after = _replacement(old, new, old.count("\n", 0, start))
        return Finding(
            "error",
            "lost",
            f'"{" ".join(match[0].split())}" is gone',
            path=loss.path if loss.new else None,
            line=line if loss.new else None,
            base_path=loss.path,
            base_line=old.count("\n", 0, start) + 1,
            before=lines,
            after=after,
            patches=(Patch(loss.path, start, end, None, 0, 0),),
        )

    def _lost_in(self, changes: Iterable[Change]) -> Change | None:
        wanted = [change for change in changes if self._names is None or change.path in self._names]
        if kept := [change for change in wanted if self._has(change.path, change.new, change.new_mode)]:
            self._seen_in += kept
            return None
        return next((change for change in wanted if self._has(change.path, change.old, change.old_mode)), None)

    def _is_in(self, revision: str, path: str) -> bool:
        return self._pattern.search(_as_text(path, self._repo.read(revision, path) or b"")) is not None

    def _has(self, path: str, blob: str | None, mode: int) -> bool:
        if blob is not None and blob not in self._holds:
            text = self._text(path, blob, mode)
            self._holds[blob] = self._word in text and self._pattern.search(text) is not None
        return blob is not None and self._holds[blob]

    def _text(self, path: str, blob: str | None, mode: int) -> str:
        if blob is None:
            return ""
        file = load(self._repo, blob, mode)
        if file.unread and self._repo.objects.read(blob) is None:
            raise DelegitError(f"A version of {path} cannot be searched: {file.unread}.", MISSING_HINT)
        return _as_text(path, file.data)


def _as_text(path: str, data: bytes) -> str:
    if decoded := decode(data):
        return decoded[0]
    from delegit.formats.registry import read

    doc = read(path, data)
    return doc.text if doc else ""


def _replacement(old: str, new: str, index: int) -> tuple[int, str | None]:
    """The number of the line that stands where an old one stood, and its text if it is a version of the old one."""
    from rapidfuzz.fuzz import ratio

    from delegit.diff.sequences import common_blocks, gaps

    was, now = old.split("\n"), new.split("\n")
    hunks = gaps(common_blocks(was, now), len(was), len(now))
    _, _, start, end = next((hunk for hunk in hunks if index < hunk[1]), (0, 0, 0, 0))
    score, at = max(((ratio(was[index], now[n]), n) for n in range(start, end)), default=(0, start))
    return (at + 1, now[at][: 4 * _CONTEXT]) if score >= 70 else (start + 1, None)
