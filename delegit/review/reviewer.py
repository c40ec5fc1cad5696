"""Who reviews, and how they are asked."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import field
from pathlib import PurePath
from typing import TYPE_CHECKING

from delegit.delegates.keys import one_line
from delegit.delegates.settings import load_settings, settings_path
from delegit.delegates.spec import DelegateSpec, Kind
from delegit.errors import DelegitError
from delegit.frozen import Frozen
from delegit.gate import Intent, Policy, Report, Repository, Review, Tree
from delegit.settings import Table

if TYPE_CHECKING:
    from delegit.delegates.protocol import Reply

DEFAULT_MAX_TOKENS = 100_000
DEFAULT_TIMEOUT = 600.0

_KINDS: tuple[Kind, ...] = ("model", "agent", "exec")
_SYSTEM = "You review edits to files, and reply with JSON only."


class Reviewer(Frozen):
    name: str
    ask: Callable[[str, float], Reply]  # takes a prompt and the seconds that it may take
    max_tokens: int = DEFAULT_MAX_TOKENS  # for one review
    timeout: float = DEFAULT_TIMEOUT  # seconds, for one review
    deadline: float = math.inf  # by `time.monotonic`, for all of them
    replies: dict[str, str] = field(default_factory=dict, repr=False)  # by prompt, so that none is paid for twice
    key: str = ""  # tells it from any other reviewer, for rulings that are cached

    def review(
        self,
        report: Report,
        before: Tree,
        after: Tree,
        intent: Intent | str = "",
        policy: Policy | None = None,
        repository: Repository | None = None,
        rejudge: Callable[[tuple[str, ...]], Report] | None = None,
    ) -> Report:
        """The gate's report on these files, with the rulings applied and `review` set. A failure is told there.

        With nothing to read there is no call, and the report comes back as it is. `rejudge` judges the change again
        with more allowances, so that the scores take in what was cleared.
        """
        if report.verified:
            return report
        from delegit.review.items import readable
        from delegit.review.reading import Reading
        from delegit.review.sheets import named_sheets, read_sheets

        if not readable(report):
            return report
        intent, policy = Intent(intent) if isinstance(intent, str) else intent, policy or Policy()
        sheets = read_sheets(before, after, policy)
        if repository:
            touched = {path for file in report.files for path in (file.path, file.base_path) if path}
            sheets |= named_sheets(intent.instruction, touched, repository, policy)
        reading = Reading(self, report, sheets, intent, policy)
        reading.ask()
        return reading.result(rejudge)


def joint_review(reports: Sequence[Report]) -> Review | None:
    """The reviews of several changes as one. It falls short if any change that has something open was not reviewed."""
    if not (reviews := [report.review for report in reports if report.review]):
        return None
    shortfalls = [review.shortfall for review in reviews]
    shortfalls += [unreadable(report) for report in reports if not report.review]
    return Review(
        reviews[0].by,
        next(filter(None, shortfalls), None),
        tuple(cleared for review in reviews for cleared in review.cleared),
        sum(review.input_tokens for review in reviews),
        sum(review.output_tokens for review in reviews),
        any(review.estimated for review in reviews),
    )


def unreadable(report: Report) -> str | None:
    """Names the files that were not compared. Lock files and what is generated or ignored need not be read."""
    exempt = {path for file in report.files if file.examined == "exempt" for path in (file.path, file.base_path)}
    paths = [change.path or change.base_path for change in report.open if not (change.before or change.after)]
    named = [path for path in paths if path and path not in exempt]
    return one_line(f"no reviewer can read the change to {', '.join(named[:5])}") if named else None


def reviewer_spec(named: DelegateSpec | None = None, delegate: DelegateSpec | None = None) -> DelegateSpec | None:
    """The one named, else that of the user's own config, else the delegate if that is a model or an agent."""
    table = _settings()
    own = [DelegateSpec(kind, name, table.text("base_url")) for kind in _KINDS if (name := table.text(kind))]
    if len(own) > 1:
        raise DelegitError(f"{table.where} names more than one reviewer.", "Keep one of model, agent and exec.")
    return named or next(iter(own), delegate if delegate and delegate.kind != "exec" else None)


def find_reviewer(named: DelegateSpec | None = None, delegate: DelegateSpec | None = None) -> Reviewer | None:
    """The reviewer of `reviewer_spec`, with the user's limits. Nothing is started until it is asked."""
    if (spec := reviewer_spec(named, delegate)) is None:
        return None
    table = _settings()
    name = PurePath(spec.name.split()[0].strip("'\"")).name if spec.kind == "exec" else spec.name
    most = table.count("max_tokens")
    return Reviewer(
        one_line(name),
        lambda prompt, seconds: _ask(spec, prompt, seconds),
        DEFAULT_MAX_TOKENS if most is None else most,
        table.seconds("timeout") or DEFAULT_TIMEOUT,
        key=repr((spec.kind, spec.name, spec.base_url, most)),
    )


def optional_reviewer(named: DelegateSpec | None = None) -> Reviewer | None:
    """For commands that need nothing else of the user's config: a mistake in it fails the review, not the check."""
    try:
        return find_reviewer(named)
    except DelegitError as error:
        from delegit.delegates.protocol import Reply

        broken = Reply(failure=f"{error.cause} {error.hint or ''}".strip(" ."))
        return Reviewer("the reviewer", lambda *_: broken)


def _settings() -> Table:
    table = Table(load_settings().reviewer, f"{settings_path()}: [reviewer]")
    table.only(*_KINDS, "base_url", "max_tokens", "timeout")
    return table


def _ask(spec: DelegateSpec, prompt: str, seconds: float) -> Reply:
    from delegit.delegates.agents import ask_agent
    from delegit.delegates.chat import Chat
    from delegit.delegates.command import ask_command

    if spec.kind == "model":
        return Chat(spec.name, spec.base_url).complete(_SYSTEM, prompt, timeout=seconds)
    if spec.kind == "agent":
        return ask_agent(spec.name, prompt, seconds)
    return ask_command(spec.name, prompt, seconds)
