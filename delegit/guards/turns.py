"""Snapshot the work tree when an agent's turn starts, and judge the change against the prompt when it ends."""

from __future__ import annotations

import shutil
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from delegit.delegates.keys import redact
from delegit.errors import DelegitError
from delegit.gate import Report
from delegit.git import Change, Repo
from delegit.git.files import changed_files
from delegit.git.snapshot import quarantine, worktree_tree
from delegit.steps import store
from delegit.steps.judge import Judge, judge_files

SENT_BACK = "delegit compared this turn's edits with the user's request"
"""How the text that sends an agent back begins. Gemini CLI hands that text to the start hook as a new prompt."""

_KEPT_SECONDS = 7 * 24 * 3600
_SHORT_REPLY = 4  # "yes, go ahead" and the like mean whatever the prompt before them meant
_OWN_COMMITS = ("commit:", "commit (amend):", "commit (initial):")


@dataclass(frozen=True, slots=True)
class _Turn:
    instruction: str
    tree: str
    head: str | None
    moves: int  # the length of HEAD's reflog
    merging: bool
    sent_back: bool = False
    ended: bool = False


class Outcome(NamedTuple):
    report: Report
    send_back: bool


def start_turn(repo: Repo, session: str, prompt: str) -> None:
    folder = _folder(repo, session)
    last = _load(folder)
    if last is not None and not last.ended and SENT_BACK in prompt:
        return
    _forget_old(folder.parent)
    if last is not None and len(prompt.split()) <= _SHORT_REPLY and len(prompt) < 8 * _SHORT_REPLY:
        prompt = f"{last.instruction}\n\n{prompt}"
    shutil.rmtree(folder, ignore_errors=True)
    with quarantine(repo, folder / "objects") as view:
        head = view.find("HEAD")
        turn = _Turn(prompt, worktree_tree(view), head.id if head else None, len(_reflog(view)), _is_merging(view))
    _save(folder, turn)


def end_turn(repo: Repo, session: str, *, retrying: bool) -> Outcome | None:
    """Judge the turn. The agent is to be sent back only if neither it nor the snapshot says that it has been."""
    folder = _folder(repo, session)
    if (turn := _load(folder)) is None:
        raise DelegitError("No snapshot was taken when it started.")
    if turn.ended:  # another hook kept the agent going, or it woke up with no prompt
        return None
    try:
        if turn.merging or _is_merging(repo):
            raise DelegitError("A merge or rebase was under way, and its changes cannot be told from the agent's.")
        with quarantine(repo, folder / "objects") as view:
            report = _judge(view, turn)
    except Exception:
        _end(folder, turn)
        raise
    damaged = any(error.kind != "unchecked" for error in report.errors)
    send_back = damaged and not turn.sent_back and not retrying
    if send_back:
        _save(folder, replace(turn, sent_back=True))  # first, so that a failure to note it cannot start a loop
    else:
        _end(folder, turn)
    return Outcome(report, send_back)


def _judge(repo: Repo, turn: _Turn) -> Report:
    tree = worktree_tree(repo)
    changes = {change.path: change for change in repo.changes(turn.tree, tree)}
    for brought in _brought_by_git(repo, turn):
        now = changes.get(brought.path)
        if now is not None:
            changes[now.path] = now._replace(old=brought.new, old_mode=brought.new_mode)
    own = [change for change in changes.values() if (change.old, change.old_mode) != (change.new, change.new_mode)]
    policy = Judge(repo).config(turn.tree, tree).policy
    return judge_files(*changed_files(repo, turn.tree, tree, own), turn.instruction, policy, delegated=True)


def _brought_by_git(repo: Repo, turn: _Turn) -> list[Change]:
    """What a switch, pull or reset changed during the turn, oldest first. It is not the agent's editing."""
    log = _reflog(repo)
    moves = [(turn.head, ""), *reversed(log[: max(0, len(log) - turn.moves)])]
    return [
        change
        for (old, _), (new, why) in pairwise(moves)
        if not why.startswith(_OWN_COMMITS)
        for change in repo.changes(old, new)
    ]


def _reflog(repo: Repo) -> list[tuple[str, str]]:
    """Where HEAD has been and why, newest first."""
    if repo.find("HEAD") is None:
        return []
    entries = repo.records("log", "--walk-reflogs", "--no-show-signature", "-z", "--format=%H %gs", "HEAD", "--")
    return [entry.partition(" ")[::2] for entry in entries]


def _is_merging(repo: Repo) -> bool:
    return (repo.git_dir / "MERGE_HEAD").exists() or bool(repo.git("ls-files", "--unmerged"))


def _folder(repo: Repo, session: str) -> Path:
    key = sha256(ascii((str(repo.git_dir), session)).encode()).hexdigest()[:24]
    return repo.store / "turns" / key


def _load(folder: Path) -> _Turn | None:
    try:
        return _Turn(**(store.load(folder / "turn.json") or {}))
    except (DelegitError, TypeError):  # absent or damaged; the next turn writes a new one
        return None


def _save(folder: Path, turn: _Turn) -> None:
    store.save(folder / "turn.json", asdict(replace(turn, instruction=redact(turn.instruction))))


def _end(folder: Path, turn: _Turn) -> None:
    _save(folder, replace(turn, ended=True))
    shutil.rmtree(folder / "objects", ignore_errors=True)


def _forget_old(turns: Path) -> None:
    for folder in turns.glob("*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder)
