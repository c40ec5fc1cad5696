"""Follow each piece of damage from the commit that did it to the tip, along every line of history."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from delegit.gate import Finding, Report, is_allowed
from delegit.git import Commit, Repo
from delegit.git.files import changed_files
from delegit.history.context import text_at
from delegit.history.ranges import changed_paths
from delegit.history.verdicts import Progress
from delegit.repair.edit import TreeEdit
from delegit.repair.mends import Loss, Mend
from delegit.repair.planning import advance, damage_in
from delegit.steps.judge import Judge
from delegit.steps.record import record_of
from delegit.steps.resolution import Comparison

State = Mapping[str, Sequence[Mend]]
"""The mends that a commit's files need, by path."""

_DISTINCT = 8  # so many words in a row do not turn up elsewhere by chance


class Follower:
    def __init__(self, judge: Judge) -> None:
        self.repo, self._judge = judge.repo, judge

    def mends(
        self, commits: Sequence[Commit], reports: Mapping[str, Report], progress: Progress | None = None
    ) -> list[Mend]:
        """What the last of the commits still needs, for older damage first. They come parents first."""
        waiting = Counter(parent for commit in commits for parent in commit.parents)
        states: dict[str, State] = {}
        state: State = {}
        for number, commit in enumerate(commits, 1):
            if progress:
                progress(f"Following damage through commit {number:,} of {len(commits):,}")
            inherited = [states.get(parent, {}) for parent in commit.parents]
            report = reports.get(commit.id, Report())
            if len(commit.parents) > 1:
                state = self._merge(commit, inherited, report)
            else:
                state = self._through(commit, 0, inherited[0] if inherited else {}, report)
            states[commit.id] = state = self._after_record(commit, state, inherited)
            for parent in commit.parents:
                waiting[parent] -= 1
                if not waiting[parent]:
                    states.pop(parent, None)
        age = {commit.id: number for number, commit in enumerate(commits)}
        return self._not_elsewhere(sorted(_all(state), key=lambda mend: age[mend.origin]), commits)

    def _through(self, commit: Commit, side: int, state: State, report: Report) -> State:
        errors = damage_in(report)
        changes = changed_paths(self.repo, commit, side) if state or errors else []
        touched = {change.path for change in changes} & state.keys()
        if not touched and not errors:
            return state
        trees = changed_files(self.repo, commit.parents[side] if commit.parents else None, commit.id, changes)
        step = TreeEdit(commit.id, *trees, self._judge.policy_of(commit), errors, record_of(commit).instruction)
        mends = advance(step, [mend for path in touched for mend in state[path]])
        return _with({path: group for path, group in state.items() if path not in touched}, mends)

    def _merge(self, merge: Commit, inherited: Sequence[State], report: Report) -> State:
        """Damage comes in through the parent with the most of it in its file, since that one knows their order.

        The resolution may heal it, or add its own.
        """
        state: State = {}
        groups = [(side, group) for side, theirs in enumerate(inherited) for group in theirs.values()]
        groups.sort(key=lambda entry: (len(entry[1]), -entry[0]))
        owner = {id(mend.finding): side for side, group in groups for mend in group}
        brought: list[State] = []
        for side, theirs in enumerate(inherited):
            brought.append(_with({}, (mend for mend in _all(theirs) if owner[id(mend.finding)] == side)))
            state = _with(state, _all(self._through(merge, side, brought[-1], Report())))
        if damage_in(report):
            for comparison in self._judge.resolution(merge):
                if damage_in(comparison.report):
                    state = self._resolved(merge, comparison, brought, state)
        return state

    def _resolved(self, merge: Commit, comparison: Comparison, brought: Sequence[State], state: State) -> State:
        """Earlier mends go through the resolution with its own, which orders them and excuses their undoing."""
        (before, after, report), policy = comparison, self._judge.policy_of(merge)
        earlier: list[Mend] = []
        offered: set[int] = set()
        for parent, theirs in zip(merge.parents, brought, strict=True):
            paths = before.keys() & theirs.keys()
            files = {path: replace(before[path], data=self.repo.read(parent, path) or b"") for path in paths}
            step = TreeEdit(merge.id, files, {path: before[path] for path in paths}, policy)
            given = [mend for path in paths for mend in theirs[path]]
            offered.update(id(mend.finding) for mend in given)
            earlier += advance(step, given)
        healed = offered - {id(mend.finding) for mend in earlier}  # by another side; if it is back, the merge did that
        state = _with({}, (mend for mend in _all(state) if id(mend.finding) not in healed))
        mends = advance(TreeEdit(merge.id, before, after, policy, damage_in(report)), earlier)
        due = {id(mend.finding) for mend in _all(state)}
        mends = [mend for mend in mends if mend.origin == merge.id or id(mend.finding) in due]
        renewed = {(id(mend.finding), mend.path) for mend in mends}
        return _with({}, [*(mend for mend in _all(state) if (id(mend.finding), mend.path) not in renewed), *mends])

    def _after_record(self, commit: Commit, state: State, inherited: Sequence[State]) -> State:
        """A merge's allowances reach only the commits that it brings in."""
        restored = record_of(commit).restore
        if not state or not ((allow := reaching_back(self.repo, commit)) or restored):
            return state
        older = {mend.origin for mend in _all(inherited[0])} if len(inherited) > 1 else set()

        def is_settled(mend: Mend) -> bool:
            return mend.origin in restored or (mend.origin not in older and clears(allow, mend.finding, mend.path))

        return _with({}, (mend for mend in _all(state) if not is_settled(mend)))

    def _not_elsewhere(self, mends: list[Mend], commits: Sequence[Commit]) -> list[Mend]:
        """A unit that one commit removed and a later one wrote into another file was only moved."""
        losses = [mend for mend in mends if isinstance(mend, Loss) and len(mend.lost.words) >= _DISTINCT]
        if not losses:
            return mends
        tip, base = commits[-1].id, next(iter(commits[0].parents), None)
        holders: dict[str, set[str]] = defaultdict(set)
        wanted = {_longest_line(loss.lost.text) for loss in losses}
        for change in self.repo.changes(base, tip):
            for line in wanted.intersection(map(str.strip, text_at(self.repo, tip, change.path).split("\n"))):
                holders[line].add(change.path)

        def holds(revision: str, path: str, loss: Loss) -> bool:
            return " ".join(loss.lost.text.split()) in " ".join(text_at(self.repo, revision, path).split())

        moved = {
            id(loss)
            for loss in losses
            for path in holders[_longest_line(loss.lost.text)] - {loss.path}
            if holds(tip, path, loss) and not holds(loss.origin, path, loss)
        }
        return [mend for mend in mends if id(mend) not in moved]


def reaching_back(repo: Repo, commit: Commit) -> tuple[str, ...]:
    """The allowances that clear earlier commits: those of a merge, or of an empty commit."""
    allow = record_of(commit).allow
    return allow if allow and (len(commit.parents) > 1 or not changed_paths(repo, commit)) else ()


def clears(allow: Sequence[str], finding: Finding, path: str | None) -> bool:
    """An allowance may name the file as it was called then, or as it is now."""
    return is_allowed(finding, allow) or is_allowed(replace(finding, path=path), allow)


def _longest_line(text: str) -> str:
    return max(map(str.strip, text.split("\n")), key=len)


def _all(state: State) -> list[Mend]:
    return [mend for group in state.values() for mend in group]


def _with(state: State, mends: Iterable[Mend]) -> State:
    added: dict[str, list[Mend]] = defaultdict(list)
    for mend in mends:
        added[mend.path].append(mend)
    return {**state, **{path: [*state.get(path, ()), *group] for path, group in added.items()}}
