"""Review uncommitted work. Only the chosen places change, and the index is left alone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.git.process import decode
from delegit.git.snapshot import edited_tree, worktree_tree
from delegit.steps.judge import Judge
from delegit.steps.kept import keep_allowances, kept_allowances
from delegit.steps.record import Record, record_of
from delegit.steps.session import exclusive
from delegit.triage.backups import as_checked_out, replace_files
from delegit.triage.items import Difference, Item, Outcome, allowances


class UncommittedWork:
    """`view` is a quarantine of `repo`."""

    def __init__(self, repo: Repo, view: Repo, instruction: str | None) -> None:
        self._repo, self._view, self._judge = repo, view, Judge(view)
        self._base = head.id if (head := view.find("HEAD")) else None
        self._tree = worktree_tree(view)
        record = _incoming(view, self._base) if instruction is None else Record(instruction)
        self._record = replace(record, allow=record.allow + kept_allowances(repo))
        self.title = instruction or "Uncommitted work"
        self.report = self._judge.change(self._base, self._tree, self._record)
        policy = self._judge.config(self._base, self._tree).policy
        self._difference = Difference(view, self._base, self._tree, self.report, policy)
        self.items = self._difference.items

    def obstacle(self, back: Sequence[Item]) -> str | None:
        return self._difference.obstacle(back)

    def finish(self, keep: Sequence[Item], back: Sequence[Item]) -> Outcome:
        repo, view, files = self._repo, self._view, self._difference.without(back)
        tree = edited_tree(view, self._tree, files)
        allow = allowances(keep, self._judge.change(self._base, tree, self._record))
        report = self._judge.change(self._base, tree, replace(self._record, allow=self._record.allow + allow))
        with exclusive(repo):
            for change in view.changes(self._tree, worktree_tree(view)):
                if change.path in files:
                    raise DelegitError(f"{change.path} changed during the review.", "Nothing was written. Start again.")
            earlier = kept_allowances(repo)
            if files or allow:
                replace_files(repo, as_checked_out(view, self._tree, tree, files), earlier)
                keep_allowances(repo, earlier + allow)
        return Outcome(report.errors, earlier + allow, tuple(files))


def _incoming(repo: Repo, base: str | None) -> Record:
    """In the middle of a merge or a squash, the commits that it brings in say what was meant."""
    merging, squashing = (repo.git_dir / name for name in ("MERGE_HEAD", "SQUASH_MSG"))
    if base and merging.exists():
        heads = re.findall(r"[0-9a-f]{40,}", decode(merging.read_bytes()))
        return Record.together([record_of(commit) for commit in repo.commits(*heads, f"^{base}")])
    return Record.parse(decode(squashing.read_bytes())) if squashing.exists() else Record()
