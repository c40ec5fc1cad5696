"""Review the damage that some commits have left. One new commit puts back what was chosen, and allows what was kept."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.git.worktree import Refusal
from delegit.history.context import in_context
from delegit.history.damage import trace
from delegit.history.ranges import Range
from delegit.history.restore import Restoration, land, planned
from delegit.history.summary import named
from delegit.steps.judge import Judge
from delegit.steps.record import Record
from delegit.steps.session import Notify, Session
from delegit.triage.items import Item, Outcome


class LandedCommits:
    def __init__(self, repo: Repo, span: Range, only: Collection[str], title: str, notify: Notify) -> None:
        if span.tip != (head := repo.commit("HEAD").id):
            if not repo.is_ancestor(span.tip, head):
                raise DelegitError(f"{span.tip[:7]} is not part of this branch.", "Check out a branch that has it.")
            only, span = {span.tip, *(commit.id for commit in span.commits(repo))}, span._replace(tip=head)
        self._repo, self._tip, self._notify, self.title = repo, span.tip, notify, title
        search, self._mends = trace(Judge(repo), span)
        self._culprits = [culprit for culprit in search.culprits if not only or culprit.commit.id in only]
        pairs = (
            (finding, named(shown, culprit.commit))
            for culprit in self._culprits
            for finding, shown in zip(culprit.findings, in_context(repo, culprit.commit, culprit.findings), strict=True)
        )
        self.items = [Item(number, *pair) for number, pair in enumerate(pairs, 1)]

    def _restoration(self, back: Sequence[Item]) -> Restoration:
        culprits = filter(None, (culprit.only(item.finding for item in back) for culprit in self._culprits))
        return planned(self._repo, self._tip, tuple(culprits), self._mends, (), complete=False)

    def obstacle(self, back: Sequence[Item]) -> str | None:
        return _obstacle(self._restoration(back))

    def finish(self, keep: Sequence[Item], back: Sequence[Item]) -> Outcome:
        allow = tuple(dict.fromkeys(item.finding.allow for item in keep if item.finding.allow))
        left = tuple(item.shown for item in self.items if item not in keep and item not in back)
        commit, files = None, tuple[str, ...]()
        if back:
            restoration = self._restoration(back)
            if why := _obstacle(restoration):
                raise DelegitError(f"That cannot be put back: {why}.", "Nothing was changed. Edit the file by hand.")
            landed = land(self._repo, restoration, self._notify)
            commit, files = landed.commit, tuple(restoration.files)
            if commit is None:
                return Outcome(landed.report.errors if landed.report else left)
        return Outcome(left, allow, files, self._record(allow) if allow else commit)

    def _record(self, allow: tuple[str, ...]) -> str:
        """The allowances of an empty commit clear the commits before it."""
        with Session(self._repo, self._notify) as session:
            tip, message = session.tip(), Record("Keep what was reviewed", allow=allow).message()
            made = session.workspace().commit(tip, self._repo.tree(tip), message)
            if isinstance(made, Refusal):
                raise DelegitError("A commit hook refused the commit that records what you kept.", made.output)
            if not session.advance(tip, made):
                raise DelegitError(f"{session.target} moved meanwhile.", "Review it again.")
        return made


def _obstacle(restoration: Restoration) -> str | None:
    for blocked in restoration.blocked:
        return f"{blocked.obstacle.step[:7]} {blocked.obstacle.reason}"
    for error in restoration.report.errors if restoration.report else ():
        return f"the gate would refuse the result ({error.message})"
    return None if restoration.files else "it has no place in today's files"
