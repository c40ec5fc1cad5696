"""Find one function, section or record by its name, and the mends that bring it back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from delegit.diff.nodes import Node
from delegit.diff.patch import Patch
from delegit.errors import DelegitError
from delegit.formats.model import Role
from delegit.formats.registry import read
from delegit.gate import Finding, Report
from delegit.git import Commit, Repo
from delegit.git.files import changed_files
from delegit.history.damage import trace
from delegit.history.following import Follower
from delegit.history.ranges import Range, changed_paths, covering
from delegit.history.search import Culprit
from delegit.history.verdicts import Progress, judge_all
from delegit.paths import matches
from delegit.repair.edit import TreeEdit
from delegit.repair.fields import words_of
from delegit.repair.mends import Alteration, Extra, Loss, Mend, holder
from delegit.steps.judge import Judge
from delegit.steps.record import record_of
from delegit.steps.secrets import scrubbed

_RENAMED = 0.9  # the share of its words that a renamed unit keeps
_IMPORT_WORDS = ("import", "from", "as", "type", "use", "const")

Found = tuple[tuple[Culprit, ...], list[Mend]]


class UnitSearch:
    """`name` is a unit's label, as findings give it ("method Parser.feed"), or the end of one ("feed")."""

    def __init__(
        self, repo: Repo, span: Range, name: str, only: Collection[str], paths: Sequence[str], progress: Progress | None
    ) -> None:
        self._name = " ".join(name.split())
        if not (words := re.findall(r"\w+", name)):
            raise DelegitError("The unit's name is empty.", "Name a function, a section or a record: --unit load")
        self._word = words[-2] if name.endswith("…") and words[1:] else words[-1]  # its text has to hold this
        self._repo, self._span, self._only, self._paths, self._progress = repo, span, only, paths, progress
        self._judge = Judge(repo)

    def find(self) -> Found:
        """Damage to it, if it is still there. Otherwise its last removal, even one that was asked for."""
        holders = self._holders()
        if holders and (damage := self._damage(holders))[0]:
            return damage
        for commit in reversed(self._span.commits(self._repo, "--no-merges")):
            if commit.parents and (not self._only or commit.id in self._only) and (lost := self._lost_in(commit)):
                if (found := self._removal(commit, lost))[0] or holders:
                    return found
                cause = f"{commit.id[:7]} removed {lost[0].label}, and it has no place in today's files."
                raise DelegitError(
                    cause, "What held it is gone too, or its text is back in another form. Restore that."
                )
        if holders:
            return (), []
        hint = 'Name it as a finding does, such as "function load", or give some of its words: --text STRING'
        raise DelegitError(f"No commit that was searched removed a unit called '{self._name}'.", hint)

    def _is_it(self, node: Node) -> bool:
        if node.parent is None or node.is_bound or node.role is Role.IMPORT or node.unit.kind == "docstring":
            return False
        label = node.label or ""
        return self._name in (label, label.partition(" ")[2], node.unit.name) or label.endswith(f".{self._name}")

    def _named(self, parent: Node) -> Iterator[Node]:
        for unit in parent.unit.children:
            if parent.doc.text.find(self._word, unit.start, unit.end) >= 0:
                node = parent.child(unit)
                yield from [node] if self._is_it(node) else self._named(node)

    def _is_wanted(self, path: str) -> bool:
        return not self._paths or matches(path, self._paths, anchored=True)

    def _holders(self) -> list[str]:
        """The files that have it today."""
        tip = self._span.tip
        found = self._repo.git("grep", "-lzFI", "--no-color", "--no-textconv", "-e", self._word, tip, ok=(0, 1))
        paths = filter(self._is_wanted, (name.partition(":")[2] for name in found.split("\0")[:-1]))
        docs = (read(path, self._repo.read(tip, path) or b"") for path in paths)
        return [doc.path for doc in docs if doc and any(self._named(Node(doc, doc.root)))]

    def _damage(self, paths: Sequence[str]) -> Found:
        search, mends = trace(self._judge, self._span, paths, progress=self._progress)
        mends = _with_debris([mend for mend in mends if self._is_inside(mend)], mends)
        chosen = [mend.finding for mend in mends]
        named = (culprit for culprit in search.culprits if not self._only or culprit.commit.id in self._only)
        return tuple(filter(None, (culprit.only(chosen) for culprit in named))), mends

    def _is_inside(self, mend: Mend) -> bool:
        if isinstance(mend, Alteration):
            return any(map(self._is_it, holder(Node(mend.source, mend.source.root), *mend.was).lineage()))
        return isinstance(mend, Loss) and any(map(self._is_it, mend.source.lineage()))

    def _lost_in(self, commit: Commit) -> list[Node]:
        """The unit, if the commit removed it, and then the imports that went with it."""
        repo, word = self._repo, self._word.encode()
        changes = changed_paths(repo, commit)

        def lines(revision: str, path: str) -> Counter[bytes]:
            data = repo.read(revision, path) or b""
            return Counter(line for line in data.split(b"\n") if word in line) if word in data else Counter()

        wanted = (change.path for change in changes if change.old and self._is_wanted(change.path))
        if not (fewer := [path for path in wanted if lines(commit.parents[0], path) - lines(commit.id, path)]):
            return []
        near = [change for change in changes if change.path in fewer or lines(commit.id, change.path)]
        step = TreeEdit(
            commit.id, *changed_files(repo, commit.parents[0], commit.id, near), self._judge.policy_of(commit)
        )
        named = [node for path in fewer if path in step.old_roots for node in self._named(step.old_roots[path])]
        lost = [node for node in named if not ((twin := step.twin(node)) and self._is_it(twin))]
        if len(lost) > 1:
            places = ", ".join(f"{node.label} in {node.doc.path}" for node in lost[:4])
            hint = "Give its whole name, its file after `--`, or some of its words with --text."
            raise DelegitError(f"{commit.id[:7]} removed {len(lost)} units of that name: {places}.", hint)
        if lost and (twin := step.twin(lost[0])) and _is_renamed(lost[0], twin):
            cause = f"{commit.id[:7]} renamed {lost[0].label}: it became {twin.label} in {twin.doc.path}."
            raise DelegitError(cause, "If that is damaged, give --unit its new name.")
        return lost + _imports_of(lost[0], step) if lost else []

    def _removal(self, commit: Commit, nodes: Sequence[Node]) -> Found:
        repo, lost, path = self._repo, nodes[0], nodes[0].doc.path
        commits = covering(repo, [commit]).whole(repo)
        reports = judge_all(self._judge, commits, progress=self._progress)
        finding = Finding(
            "error",
            "lost",
            f"{lost.label}: gone",
            base_path=path,
            base_line=lost.doc.line_of(lost.unit.start),
            unit=lost.label,
            before=lost.text,
            patches=tuple(Patch(path, *node.span, None, 0, 0, True) for node in nodes),
        )
        finding = scrubbed(finding)
        errors = (_without(error, lost) for error in reports[commit.id].errors)
        others = [error for error in errors if error]
        reports[commit.id] = Report(findings=(finding, *others))
        every = Follower(self._judge).mends(commits, reports, self._progress)
        mends = [mend for mend in every if mend.finding is finding]
        if not any(isinstance(mend, Loss) and mend.source.span == lost.span for mend in mends):
            return (), []
        spent = [error for error in others if _stood_for_it_alone(error, path)]
        mends += [replace(mend, finding=finding) for mend in every if isinstance(mend, Extra) and mend.finding in spent]
        return (Culprit(commit, record_of(commit), (finding,), (finding,)),), mends


def _is_renamed(old: Node, new: Node) -> bool:
    """Two definitions of one shape are matched even if they do different things."""
    was, now = (Counter(node.words) - Counter(words_of(node.unit.name or "")) for node in (old, new))
    return (was & now).total() >= _RENAMED * max(was.total(), now.total())


def _imports_of(lost: Node, step: TreeEdit) -> list[Node]:
    """The removed imports that bring in a name which the unit uses, and which no remaining import does."""
    old, new = step.old_roots[lost.doc.path], step.new_roots.get(lost.doc.path)
    was, now = (
        [root.child(u) for u in root.unit.children if u.role is Role.IMPORT] if root else [] for root in (old, new)
    )
    needed = set(lost.words).difference(_IMPORT_WORDS, *(node.words for node in now))
    return [node for node in was if step.twin(node) is None and needed.intersection(node.words)]


def _without(error: Finding, lost: Node) -> Finding | None:
    """An error of the gate without its part in the unit, which has a finding of its own. None if that is all of it."""
    start, end = lost.span
    rest = tuple(
        patch
        for patch in error.patches
        if not (patch.base_path == lost.doc.path and start <= patch.base_start < patch.base_end <= end)
    )
    return replace(error, patches=rest) if rest or not error.patches else None


def _stood_for_it_alone(error: Finding, path: str) -> bool:
    return error.kind == "placeholder" and error.path == path and not any(p.base_path for p in error.patches)


def _with_debris(chosen: list[Mend], every: Sequence[Mend]) -> list[Mend]:
    """A placeholder goes only once all that it stood for is back."""
    picked = set(map(id, chosen))
    unfinished = {id(mend.finding) for mend in every if id(mend) not in picked and not isinstance(mend, Extra)}
    finished = {id(mend.finding) for mend in chosen} - unfinished
    return [mend for mend in every if id(mend) in picked or id(mend.finding) in finished]
