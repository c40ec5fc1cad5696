"""What the hooks of a merge or commit judge.

A merge is judged as the commit that it is about to become, so that the hook, a later push and bisect all agree.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from delegit.gate import Review
from delegit.git import Commit, Repo
from delegit.git.process import decode
from delegit.git.snapshot import index_tree, pending_commit, quarantine
from delegit.guards.incoming import Route, Ruling, judge_incoming
from delegit.review.reviewer import Reviewer
from delegit.steps.judge import Judge
from delegit.steps.kept import kept_allowances

_ID = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"
_CLEARED = "DELEGIT_CLEARED"  # has the `commit-msg` script run for a clean merge too, so that rulings are recorded


def before_merge_commit(repo: Repo, reviewer: Reviewer | None = None) -> Ruling | None:
    """`pre-merge-commit`: refuse a clean merge before git asks for a message."""
    heads = _merging()
    ruling = _judge_merge(repo, "merge", heads, "Merge", (), reviewer) if heads else None
    if ruling and not ruling.culprits and ruling.rest.review and ruling.rest.review.cleared:
        (repo.git_dir / _CLEARED).touch()
    return ruling


def before_commit(repo: Repo, message_file: Path, *, commits: bool, reviewer: Reviewer | None = None) -> Ruling | None:
    """`commit-msg`: the one hook that sees every kind of merge commit, with its message and trailers.

    It adds a trailer for each finding that `delegit review` kept, or that the reviewer cleared.
    """
    (repo.git_dir / _CLEARED).unlink(missing_ok=True)
    head, message = repo.find("HEAD"), _message(repo, message_file)
    if head is None:
        return None
    merging = re.findall(_ID, _state(repo, "MERGE_HEAD"))
    squashing = [] if merging else _squashing(repo, head)

    def judged(allow: Sequence[str] = ()) -> Ruling:
        if merging or squashing:
            return _judge_merge(repo, "merge" if merging else "squash", merging or squashing, message, allow, reviewer)
        return _judge_commit(repo, head, message, allow, reviewer)

    if not (merging or squashing or commits):
        return None
    ruling, kept = judged(), kept_allowances(repo)
    if specs := tuple(spec for spec in ruling.report.allows if spec in kept):
        ruling = judged(specs)
    if ruling.culprits:
        return ruling
    if squashing and not ruling.skipped:  # later there is only the squash, so it has to record what its commits settled
        specs = _judge_commit(repo, head, message).report.allows
    review = ruling.rest.review or Review("")
    cleared = [each for each in review.cleared if each.finding.allow]
    if specs := tuple(dict.fromkeys((*specs, *(str(each.finding.allow) for each in cleared)))):
        options = [f"--trailer=Delegit-Allow: {spec}" for spec in specs]
        options += dict.fromkeys(f"--trailer=Delegit-Reviewer: {review.by}: {each.reason}" for each in cleared)
        # A merge's message has no last line end, and git would then join the trailers to its subject.
        message_file.write_bytes(message_file.read_bytes().removesuffix(b"\n") + b"\n")
        repo.git("interpret-trailers", "--in-place", "--no-divider", *options, str(message_file.resolve()))
    return replace(ruling, recorded=specs)


def after_merge(repo: Repo, reviewer: Reviewer | None = None) -> Ruling | None:
    """`post-merge`: only a fast-forward ends at the very commit that was merged, and it alone is still unjudged."""
    head, old = repo.find("HEAD"), repo.find("ORIG_HEAD")
    if head is None or old is None or head.id not in _merging():
        return None
    return judge_incoming(repo, "fast-forward", _branch(repo), old.id, head.id, [old.id], reviewer=reviewer)


def _judge_merge(
    repo: Repo, route: Route, heads: Sequence[str], message: str, allow: Sequence[str], reviewer: Reviewer | None
) -> Ruling:
    base = repo.commit("HEAD").id
    parents = [repo.commit(id).id for id in (base, *heads)]  # a head may be a tag
    with quarantine(repo) as view:
        tip = pending_commit(view, parents, index_tree(view), message)
        return judge_incoming(
            view, route, _branch(repo), base, tip, [base], pending=True, allow=allow, reviewer=reviewer
        )


def _judge_commit(
    repo: Repo, head: Commit, message: str, allow: Sequence[str] = (), reviewer: Reviewer | None = None
) -> Ruling:
    parents = head.parents if _is_amending(head) else (head.id,)
    with quarantine(repo) as view:
        commit = view.commit(pending_commit(view, parents, index_tree(view), message))
        report = Judge(view, None, allow, reviewer).commit(commit)
    unchecked = tuple(error for error in report.errors if error.kind == "unchecked")
    damage = tuple(error for error in report.errors if error.kind != "unchecked")
    culprits = ((None, damage),) if damage else ()
    return Ruling("commit", _branch(repo), next(iter(parents), None), culprits, unchecked, rest=report)


def _merging() -> list[str]:
    """The commits that a running `git merge` brings in. MERGE_HEAD does not exist yet, or no longer."""
    return [name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_")]


def _squashing(repo: Repo, head: Commit) -> list[str]:
    """The tips of a pending squash, which git notes nowhere but in the message that it proposes."""
    commits = [
        found for id in re.findall(f"(?m)^commit ({_ID})$", _state(repo, "SQUASH_MSG")) if (found := repo.find(id))
    ]
    inner = {parent for commit in commits for parent in commit.parents}
    tips = [commit.id for commit in commits if commit.id not in inner]
    if not tips:
        return []
    # That message outlives a squash that was given up with `git restore`. Then none of its files is staged.
    brought = {change.path for tip in tips for change in repo.changes(repo.merge_base(head.id, tip), tip)}
    return tips if brought.intersection(repo.records("diff-index", "--cached", "-z", "--name-only", head.id)) else []


def _state(repo: Repo, name: str) -> str:
    path = repo.git_dir / name
    return decode(path.read_bytes()) if path.exists() else ""


def _message(repo: Repo, file: Path) -> str:
    """The message as git will store it, by `--cleanup` or `commit.cleanup`. By default comments go if it was edited."""
    is_edited = os.environ.get("GIT_EDITOR") != ":"
    given = re.findall(r"\0--cleanup[=\0](\w+)", "\0".join(_command_line()))
    mode = given[-1] if given else repo.setting("commit.cleanup") or "default"
    text = re.split(rb"(?m)^\S+ -{24} >8 -{24}\r?$", file.read_bytes())[0] if is_edited else file.read_bytes()
    strips = mode == "strip" or (mode == "default" and is_edited)
    return repo.git("stripspace", *(["--strip-comments"] if strips else []), stdin=text)


def _is_amending(head: Commit) -> bool:
    """An amended commit keeps its author's time, and the command line settles the rest."""
    return os.environ.get("GIT_AUTHOR_DATE", "").startswith(f"@{head.time} ") and "--amend" in _command_line()


def _command_line() -> list[str]:
    """That of the git which runs this hook, and tells it nothing of its options."""
    import psutil

    try:
        git = next((parent for parent in psutil.Process().parents() if Path(parent.name()).stem == "git"), None)
        return git.cmdline() if git else []
    except psutil.Error:
        return []


def _branch(repo: Repo) -> str:
    return (repo.branch() or "HEAD").removeprefix("refs/heads/")
