"""Hand an agent's event to each work tree of its session, wherever the agent now stands."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.guards import turns
from delegit.guards.events import TIME_LIMIT, Event
from delegit.guards.instructions import is_notification
from delegit.guards.locking import locked
from delegit.guards.turns import Outcome

if TYPE_CHECKING:
    from delegit.review.reviewer import Reviewer

_REVIEW_SECONDS = TIME_LIMIT - 15  # the rest is for starting up, ending a late reviewer and answering


class Answer(NamedTuple):
    outcomes: list[Outcome]
    gaps: list[str]  # why something was not checked
    home: Path | None = None  # the work tree that paths are read from, unless another is named

    @property
    def is_noteworthy(self) -> bool:
        return bool(self.gaps) or any(o.verdict.findings or o.verdict.rest.is_noteworthy for o in self.outcomes)


def respond(event: Event) -> Answer:
    is_prompt = event.kind == "start" and not is_notification(event.prompt)
    reviewer = _reviewer() if event.kind in ("end", "late end") else None
    with ExitStack() as stack:
        here = _repos(stack, event.places)
        around = (up for place in event.places for up in place.absolute().parents if (up / ".git").exists())
        found = here | _repos(stack, (up for up in around if up not in here))
        stored = {root: turns.load_turn(turns.folder_of(repo, event.session)) for root, repo in found.items()}
        watched = [each for root, turn in stored.items() if turn for each in (root, *map(Path, turn.roots))]
        found |= _repos(stack, set(watched) - found.keys())
        roots = [root for root in dict.fromkeys([*(here if is_prompt else ()), *watched]) if root in found]

        outcomes, gaps = [], []
        for root in roots:
            try:
                outcomes += _handle(found[root], event, tuple(map(str, roots)), reviewer)
            except DelegitError as error:
                gaps.append(error.cause)
    if not roots and not here and (is_prompt or event.kind == "end"):
        gaps.append(f"{event.places[-1]} is not in a git work tree.")
    if event.kind == "end":
        gaps += [f"No snapshot of {root} was taken when it started." for root in here if root not in roots]
    return Answer(outcomes, gaps, next(iter(here), None))


def _reviewer() -> Reviewer | None:
    from delegit.review.reviewer import optional_reviewer

    reviewer = optional_reviewer()
    return reviewer and replace(reviewer, deadline=time.monotonic() + _REVIEW_SECONDS)


def _handle(repo: Repo, event: Event, roots: tuple[str, ...], reviewer: Reviewer | None) -> list[Outcome]:
    """Where two settings files both call the hook, the calls may come at once."""
    folder = turns.folder_of(repo, event.session)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / "lock", TIME_LIMIT):
        return turns.handle(repo, event, roots, reviewer)


def _repos(stack: ExitStack, places: Iterable[Path]) -> dict[Path, Repo]:
    repos = []
    for place in places:
        with suppress(DelegitError):
            repos.append(stack.enter_context(Repo.open(place)))
    return {repo.root: repo for repo in repos if not repo.bare}
