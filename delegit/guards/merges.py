"""What the hooks of a merge or commit judge.

A merge is judged as the commit that it is about to become, so that the hook, a later push and bisect all agree.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from delegit.git import Commit, Repo
from delegit.git.process import decode, encode
from delegit.git.snapshot import index_tree, quarantine
from delegit.guards.incoming import Route, Ruling, judge_incoming
from delegit.steps.judge import Judge
from delegit.steps.record import Record

_ID = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"
_NOBODY = {f"GIT_{role}_{part}": "delegit" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


def before_merge_commit(repo: Repo) -> Ruling | None:
    """`pre-merge-commit`: refuse a clean merge before git asks for a message."""
    heads = _merging()
    return _judge_merge(repo, "merge", heads, "Merge") if heads else None


def before_commit(repo: Repo, message_file: Path, *, commits: bool) -> Ruling | None:
    """`commit-msg`: the one hook that sees every kind of merge commit, with its message and trailers."""
    head, message = repo.find("HEAD"), _message(repo, message_file)
    if head is None:
        return None
    if heads := re.findall(_ID, _state(repo, "MERGE_HEAD")):
        return _judge_merge(repo, "merge", heads, message)
    if heads := _squashing(repo, head):
        return _judge_merge(repo, "squash", heads, message)
    return _judge_commit(repo, head, message) if commits else None


def after_merge(repo: Repo) -> Ruling | None:
    """`post-merge`: only a fast-forward ends at the very commit that was merged, and it alone is still unjudged."""
    head, old = repo.find("HEAD"), repo.find("ORIG_HEAD")
    if head is None or old is None or head.id not in _merging():
        return None
    return judge_incoming(repo, "fast-forward", _branch(repo), old.id, head.id, [old.id])


def _judge_merge(repo: Repo, route: Route, heads: Sequence[str], message: str) -> Ruling:
    base = repo.commit("HEAD").id
    parents = [word for id in (base, *heads) for word in ("-p", repo.commit(id).id)]  # a head may be a tag
    with quarantine(repo) as view:
        tip = view.git("commit-tree", "--no-gpg-sign", *parents, index_tree(view), stdin=encode(message), env=_NOBODY)
        return judge_incoming(view, route, _branch(repo), base, tip, [base], pending=True)


def _judge_commit(repo: Repo, head: Commit, message: str) -> Ruling:
    parents = head.parents if _is_amending(head) else (head.id,)
    base = head.id if len(parents) > 1 else next(iter(parents), None)
    with quarantine(repo) as view:
        errors = Judge(view).change(base, index_tree(view), Record.parse(message)).errors
    unchecked = tuple(error for error in errors if error.kind == "unchecked")
    damage = tuple(error for error in errors if error.kind != "unchecked")
    return Ruling("commit", _branch(repo), base, ((None, damage),) if damage else (), unchecked)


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
    """The message as git will store it: comments go only if an editor was opened."""
    text = re.split(rb"(?m)^\S+ -{24} >8 -{24}\r?$", file.read_bytes())[0]
    edited = os.environ.get("GIT_EDITOR") != ":"
    return repo.git("stripspace", *(["--strip-comments"] if edited else []), stdin=text)


def _is_amending(head: Commit) -> bool:
    """Git does not tell a hook about `--amend`. It keeps the author's time, and the command line settles the rest."""
    if not os.environ.get("GIT_AUTHOR_DATE", "").startswith(f"@{head.time} "):
        return False
    import psutil

    try:
        git = next((parent for parent in psutil.Process().parents() if Path(parent.name()).stem == "git"), None)
        return git is not None and "--amend" in git.cmdline()
    except psutil.Error:
        return False


def _branch(repo: Repo) -> str:
    return (repo.branch() or "HEAD").removeprefix("refs/heads/")
