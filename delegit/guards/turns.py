"""One session's turns in one work tree. The snapshot is replaced only once the change since it has been judged."""

from __future__ import annotations

import shutil
import time
from contextlib import suppress
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from delegit.errors import DelegitError
from delegit.frozen import Frozen
from delegit.git import Repo
from delegit.git.snapshot import quarantine
from delegit.guards import instructions
from delegit.guards.events import Event
from delegit.guards.instructions import joined
from delegit.guards.snapshots import Snapshot, take_snapshot
from delegit.steps import store

if TYPE_CHECKING:  # most events judge nothing, and do without the gate's imports
    from delegit.guards.turn_judge import Verdict
    from delegit.review.reviewer import Reviewer

SENT_BACK = "delegit compared this turn's edits with the user's request"
"""How the text that sends an agent back begins. Gemini, Copilot and Cursor hand it to the start hook as a prompt."""

_KEPT_SECONDS = 7 * 24 * 3600


class Turn(Frozen):
    instruction: str
    tree: str
    head: str | None
    moves: int
    branches: tuple[str, ...] | None = None
    merging_paths: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()  # every work tree that the session has had a turn in
    claim: str = ""  # the agent's closing messages, but for its answers to being sent back
    message: str = ""  # its last one
    sent_back: bool = False
    ended: bool = False  # judged, and the user told of what remains
    failed: bool = False  # the last try at judging it did
    told: tuple[str, ...] = ()
    last_end: str = ""  # the last end event, and the tree that it met
    subagents: tuple[str, ...] = ()  # those still at work
    commands: tuple[str, ...] = ()  # background commands that were running when it ended
    servers: tuple[str, ...] = ()  # and when it started: what runs that long is taken to edit nothing

    @property
    def start(self) -> Snapshot:
        return Snapshot(self.tree, self.head, self.moves, self.branches, self.merging_paths)

    @property
    def left_commands_running(self) -> bool:
        return not set(self.commands) <= set(self.servers)


class _Exit(Frozen):
    """How the work tree stood when a session ended with changes that were not judged."""

    git_dir: str
    snapshot: Snapshot


class Outcome(NamedTuple):
    root: Path
    verdict: Verdict
    stage: Literal["send back", "answered", "ended", "earlier"]
    reply: str = ""  # what the agent said to being sent back


def folder_of(repo: Repo, session: str) -> Path:
    key = sha256(ascii((str(repo.git_dir), session)).encode()).hexdigest()[:24]
    return repo.store / "turns" / key


def load_turn(folder: Path) -> Turn | None:
    try:
        return store.load_as(Turn, folder / "turn.json")
    except DelegitError:  # damaged; the next turn writes a new one
        return None


def handle(repo: Repo, event: Event, roots: tuple[str, ...], reviewer: Reviewer | None = None) -> list[Outcome]:
    """The caller holds the lock on the session's folder."""
    folder = folder_of(repo, event.session)
    turn = load_turn(folder)
    has_snapshot = turn is not None and (folder / "objects").is_dir()
    if event.kind == "start" and not instructions.is_notification(event.prompt):
        if turn and turn.sent_back and not turn.ended and SENT_BACK in event.prompt:
            _save(folder, replace(turn, last_end=""))
            return []
        return _start(repo, folder, turn, has_snapshot, event, roots)
    if turn is None or not has_snapshot:
        return []
    others = tuple(agent for agent in turn.subagents if agent != event.agent)
    match event.kind:
        case "start":  # it woke up, and goes on with the same request
            _save(folder, replace(turn, ended=False, last_end=""))
        case "message":
            _save(folder, replace(turn, message=event.message))
        case "subagent start":
            _save(folder, replace(turn, subagents=(*others, event.agent)))
        case "subagent end":  # it cannot be sent back, and its parent will wake up
            _save(folder, replace(turn, subagents=others, ended=False))
        case "late end" if not turn.ended:
            _save(folder, replace(turn, subagents=others))
        case "late end" | "end":
            return _end(repo, folder, replace(turn, subagents=others), event, reviewer)
        case "idle" if turn.ended:
            pass
        case "idle" | "exit":
            _exit(repo, folder, turn)
    return []


def _start(
    repo: Repo, folder: Path, last: Turn | None, has_snapshot: bool, event: Event, roots: tuple[str, ...]
) -> list[Outcome]:
    prompt = instructions.typed(event.prompt, event.places)
    if last and has_snapshot and (not last.ended or last.subagents) and _is_as_left(repo, folder, last):
        # A second message, or one after an interruption. Subagents are waited for once: some agents never report them.
        instruction = joined(last.instruction, instructions.in_context(prompt, "", last.message if last.ended else ""))
        last = replace(last, sent_back=False, ended=False, last_end="", subagents=())
        _save(folder, replace(last, instruction=instruction, roots=roots))
        return []
    if last and has_snapshot and last.left_commands_running and not (folder / "exit.json").exists():
        _exit(repo, folder, last)
    outcomes = [outcome for file in folder.parent.glob("*/exit.json") for outcome in _judge_exit(repo, file)]
    _forget_old(folder)
    shutil.rmtree(folder / "objects", ignore_errors=True)
    (folder / "turn.json").unlink(missing_ok=True)  # if no snapshot can be taken, the end says so
    with quarantine(repo, folder / "objects") as view:
        now = take_snapshot(view)
    proposed = joined(last.claim, last.message) if last else ""
    instruction = instructions.in_context(prompt, last.instruction if last else "", proposed or event.message)
    turn = Turn(instruction, now.tree, now.head, now.moves, now.branches, now.merging, roots)
    _save(folder, replace(turn, servers=last.commands) if last else turn)
    return outcomes


def _end(repo: Repo, folder: Path, turn: Turn, event: Event, reviewer: Reviewer | None) -> list[Outcome]:
    """The agent is sent back only if neither it nor the stored turn says that it has been."""
    from delegit.gate import Intent
    from delegit.guards.turn_judge import judge_turn, key_of

    (folder / "exit.json").unlink(missing_ok=True)
    reply = event.message.removeprefix(turn.claim).strip() or turn.message  # Gemini repeats what it said before
    if event.kind == "end":
        claim = turn.claim if turn.sent_back else joined(turn.claim, reply)
        subagents = turn.subagents if event.subagents is None else event.subagents
        turn = replace(turn, claim=claim, message=reply, subagents=subagents, commands=event.commands)
    try:
        with quarantine(repo, folder / "objects") as view:
            now = take_snapshot(view, turn.start)
            if turn.last_end == (this_end := f"{event.id} {now.tree}"):
                return []
            intent = Intent(turn.instruction, claim=turn.claim)
            verdict = judge_turn(view, turn.start, now, intent, turn.told, reviewer)
    except Exception:  # the next turn tries once more from the same snapshot
        _save(folder, replace(turn, failed=True, ended=turn.failed))
        raise
    turn = replace(turn, last_end=this_end, failed=False)
    # Cursor shows the user nothing but what sends its agent back.
    is_wrong = verdict.damage or (verdict.discarded and event.dialect == "cursor")
    if is_wrong and not turn.sent_back and not event.retrying:
        # Saved first, so that a failure to note it cannot start a loop.
        _save(folder, replace(turn, sent_back=True, message="", ended=event.kind == "late end"))
        return [Outcome(repo.root, verdict, "send back")]
    _save(folder, replace(turn, sent_back=False, ended=True, told=(*turn.told, *map(key_of, verdict.findings))))
    return [Outcome(repo.root, verdict, "answered" if turn.sent_back else "ended", reply)]


def _exit(repo: Repo, folder: Path, turn: Turn) -> None:
    """Nobody is listening any more, so what was not judged is noted for the next prompt of any session."""
    if turn.ended and not turn.subagents and not turn.left_commands_running:
        shutil.rmtree(folder / "objects", ignore_errors=True)
        return
    with quarantine(repo, folder / "objects") as view:
        store.save(folder / "exit.json", asdict(_Exit(str(repo.git_dir), take_snapshot(view, turn.start))))


def _is_as_left(repo: Repo, folder: Path, turn: Turn) -> bool:
    """False if the session has ended and the files have changed since, which was the user's doing."""
    if (left := _load_exit(folder / "exit.json")) is not None:
        with quarantine(repo, folder / "objects") as view:
            if take_snapshot(view, turn.start) != left.snapshot:
                return False
        (folder / "exit.json").unlink(missing_ok=True)
    return True


def _judge_exit(repo: Repo, file: Path) -> list[Outcome]:
    from delegit.gate import Finding, Intent
    from delegit.guards.turn_judge import Verdict, judge_turn

    left, turn = _load_exit(file), load_turn(file.parent)
    if left is None or turn is None or left.git_dir != str(repo.git_dir):
        return []
    file.unlink(missing_ok=True)
    _save(file.parent, replace(turn, ended=True, subagents=(), servers=turn.commands))
    try:
        with quarantine(repo, file.parent / "objects") as view:
            verdict = judge_turn(view, turn.start, left.snapshot, Intent(turn.instruction, claim=turn.claim), turn.told)
    except DelegitError as error:  # the turn that is starting still needs its snapshot
        verdict = Verdict(unchecked=(Finding("error", "unchecked", error.cause),))
    return [Outcome(repo.root, verdict, "earlier")] if verdict.findings else []


def _load_exit(file: Path) -> _Exit | None:
    try:
        return store.load_as(_Exit, file)
    except DelegitError:
        return None


def _save(folder: Path, turn: Turn) -> None:
    store.save(folder / "turn.json", asdict(turn))


def _forget_old(own: Path) -> None:
    for folder in set(own.parent.glob("*")) - {own}:
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder)
