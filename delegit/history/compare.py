"""Judge whatever `git diff` would show for the same revisions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from delegit.errors import DelegitError
from delegit.gate import Report
from delegit.git import Commit, Repo
from delegit.review.reviewer import Reviewer
from delegit.steps.judge import Judge
from delegit.steps.record import Record


def compare(
    repo: Repo,
    base: str | None = None,
    head: str | None = None,
    *,
    staged: bool = False,
    instruction: str | None = None,
    allow: Sequence[str] = (),
    reviewer: Reviewer | None = None,
) -> tuple[str, Report]:
    """A title for the change, and its report."""
    start, end = _ends(repo, base, head)
    if end is not None:
        if staged:
            raise DelegitError("--staged compares the index with one commit.", "Give at most one revision.")
        commits = _between(repo, start, end)
        title = f"{end.id[:7]}  {end.subject}" if len(commits) == 1 else f"{(start or '')[:7]}..{end.id[:7]}"
        return instruction or title, _judged(Judge(repo, None, allow, reviewer), start, end.id, commits, instruction)

    from delegit.git.snapshot import index_tree, pending_commit, quarantine, worktree_tree
    from delegit.steps.kept import kept_allowances

    with quarantine(repo) as view:
        tree = index_tree(view) if staged else worktree_tree(view)
        judge, tip = Judge(view, None, (*allow, *kept_allowances(repo)), reviewer), view.find("HEAD")
        judge.config(tree)  # once committed, a mistake in it would stop every later check
        commits = _between(view, start, tip) if tip else []
        if commits and commits[-1].tree != tree:
            commits.append(view.commit(pending_commit(view, [commits[-1].id], tree, "")))
        report = _judged(judge, start, tree, commits, instruction)
    return instruction or (
        "Staged changes" if staged else f"Changes since {base}" if base else "Uncommitted work"
    ), report


def _between(repo: Repo, base: str | None, head: Commit) -> list[Commit]:
    """The commits of `base..head`, parents first."""
    if head.id == base:
        return []
    if head.parents == ((base,) if base else ()):
        return [head]
    return repo.commits(head.id, *([f"^{base}"] if base else []))


def _judged(judge: Judge, base: str | None, head: str, commits: Sequence[Commit], instruction: str | None) -> Report:
    """Commit by commit, unless one instruction stands for them all. Their trailers count either way."""
    records = [Record.parse(commit.message) for commit in commits]
    is_alone = len(commits) == 1 and commits[0].parents == ((base,) if base else ())
    if instruction is not None or not commits:
        record = records[0] if is_alone else Record.together(records)
        return judge.change(base, head, replace(record, instruction=instruction or ""))
    if is_alone and not records[0].run:
        return judge.commit(commits[0])
    if is_alone:
        from delegit.history.verdicts import verdicts

        return verdicts(judge, commits, whole=True)[commits[0].id]
    from delegit.history.summary import range_report

    return range_report(judge, base, commits)


def _ends(repo: Repo, base: str | None, head: str | None) -> tuple[str | None, Commit | None]:
    """The base's id, None for nothing at all; and the head, None for the index or work tree."""
    if base is None:
        tip = repo.find("HEAD")
        return tip.id if tip else None, None
    if head is None and base.endswith("^!"):
        end = repo.commit(base[:-2])
        return repo.commit(end.parents[0]).id if end.parents else None, end
    if head is None and ".." in base:
        dots = "..." if "..." in base else ".."
        left, right = (repo.commit(side or "HEAD") for side in base.split(dots, 1))
        start = left.id if dots == ".." else repo.merge_base(left.id, right.id)
        if start is None:
            hint = "This clone is shallow: git fetch --unshallow" if repo.shallow else "Name two commits instead."
            raise DelegitError(f"The two sides of '{base}' have no common ancestor.", hint)
        return start, right
    return None if base == repo.empty_tree else repo.commit(base).id, repo.commit(head) if head is not None else None
