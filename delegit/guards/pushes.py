"""What the hooks at the two ends of a push judge: the commits that each branch gains."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.guards.incoming import Ruling, judge_incoming
from delegit.guards.settings import load_settings
from delegit.review.reviewer import Reviewer

_HEADS = "refs/heads/"


def before_push(repo: Repo, remote: str, lines: Iterable[str], reviewer: Reviewer | None = None) -> list[Ruling]:
    """`pre-push`. What the remote has is known from its tracking branches."""
    prefix = f"refs/remotes/{remote}/"
    branches = {name.removeprefix(prefix): id for name, id in repo.refs(prefix).items()}
    # A remote given as a URL has none. What any remote has is the nearest thing to them.
    branches = branches or {name.split("/", 3)[-1]: id for name, id in repo.refs("refs/remotes/").items()}
    trunk = next((branches[name] for name in ("HEAD", "main", "master") if name in branches), None)
    updates = _fields(lines, "LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID")
    return [
        ruling for _, new, ref, old in updates if (ruling := _judge(repo, ref, old, new, branches, trunk, reviewer))
    ]


def pushed_under_pre_commit() -> tuple[str, list[str]] | None:
    """The remote and git's input line, which pre-commit reads itself and hands on in the environment."""
    names = ("REMOTE_NAME", "LOCAL_BRANCH", "REMOTE_BRANCH", "FROM_REF", "TO_REF")
    remote, local, ref, old, new = (os.environ.get(f"PRE_COMMIT_{name}") for name in names)
    return (remote, [f"{local} {new or local} {ref} {old or '0'}"]) if remote and local and ref else None


def before_receive(repo: Repo, lines: Iterable[str], reviewer: Reviewer | None = None) -> list[Ruling]:
    """`pre-receive`."""
    branches = {name.removeprefix(_HEADS): id for name, id in repo.refs(_HEADS).items()}
    trunk = head.id if (head := repo.find("HEAD")) else None
    updates = _fields(lines, "OLD-ID NEW-ID REF")
    return [ruling for old, new, ref in updates if (ruling := _judge(repo, ref, old, new, branches, trunk, reviewer))]


def _fields(lines: Iterable[str], form: str) -> list[list[str]]:
    updates = [line.rsplit(" ", form.count(" ")) for line in lines]
    if any(len(update) != len(form.split()) for update in updates):
        raise DelegitError("The hook's input is not what git writes.", f"Each line must be: {form}")
    return updates


def _judge(
    repo: Repo, ref: str, old: str, new: str, branches: Mapping[str, str], trunk: str | None, reviewer: Reviewer | None
) -> Ruling | None:
    """A branch answers for what neither it nor the trunk had; a new one, for what no guarded branch had."""
    tip, name = repo.find(new), ref.removeprefix(_HEADS)
    if tip is None or name == ref:  # a deletion, a tag or a note
        return None
    previous = found.id if old.strip("0") and (found := repo.find(old)) else branches.get(name)
    settings = load_settings(repo, trunk or previous, tip.id)
    if not settings.guards(name):
        return None
    known = [previous] if previous else [id for branch, id in branches.items() if settings.guards(branch)]
    return judge_incoming(
        repo, "push", name, trunk or previous, tip.id, [*known, *([trunk] if trunk else [])], reviewer=reviewer
    )
