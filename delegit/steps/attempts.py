"""Attempts that did not land. Each is a commit under `refs/delegit/`, with the reasons in a file beside it."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from delegit.errors import DelegitError
from delegit.gate import Finding, Report
from delegit.git import Repo
from delegit.git.snapshot import loose_commit
from delegit.git.writer import Writer
from delegit.steps import store
from delegit.steps.judge import Judge
from delegit.steps.land import Cause, Landing
from delegit.steps.record import Record

REFS = "refs/delegit/"


@dataclass(frozen=True, slots=True)
class Attempt:
    """One try at one step. `cause` is None where it landed."""

    run: str
    step: int
    number: int
    record: Record
    base: str
    commit: str
    report: Report | None = None
    cause: Cause | None = None
    failure: str | None = None
    output: str = ""
    put_back: tuple[Finding, ...] = ()  # the damage that a repair undid; what the delegate made stays at `ref`

    @property
    def name(self) -> str:
        return f"{self.step}-{self.number}"

    @property
    def ref(self) -> str:
        return f"{REFS}{self.run}/{self.name}"

    @property
    def instruction(self) -> str:
        return self.record.instruction

    @property
    def is_only_unproven(self) -> bool:
        """Refused by `--strict` alone, so there is no fault for a retry to learn from."""
        return self.cause == "gate" and self.report is not None and self.report.strict and not self.report.errors

    @property
    def reason(self) -> str:
        """Why it did not land, in short."""
        errors = self.report.errors if self.report else ()
        if self.is_only_unproven:
            return "it is neither verified nor reviewed"
        if self.failure or not errors:
            return self.failure or "it passes the gate"
        return f"{errors[0].kind}: {errors[0].message}" + (f" (+{len(errors) - 1} more)" if errors[1:] else "")


@dataclass(frozen=True, slots=True)
class _Reasons:
    """The file beside an attempt."""

    cause: Cause
    report: Report | None
    failure: str | None = None
    output: str = ""


def conclude(repo: Repo, writer: Writer, landing: Landing, number: int) -> Attempt:
    """The attempt that a landing came to. One that did not land is kept."""
    record = replace(landing.recorded, retention=float(landing.report.retention) if landing.report else None)
    assert record.run is not None and record.step is not None
    commit = landing.commit or loose_commit(repo, landing.base, landing.tree, record.message())
    reasons: dict[str, Any] = {"cause": landing.cause, "failure": landing.failure, "output": landing.output}
    attempt = Attempt(record.run, record.step, number, record, landing.base, commit, landing.report, **reasons)
    if landing.commit is None:
        store.save(_file(repo, attempt.ref), reasons | {"report": landing.report and _stored(landing.report)})
        writer.update_refs(repo, {attempt.ref: commit})
    return replace(attempt, put_back=landing.put_back)


def _file(repo: Repo, ref: str) -> Path:
    return repo.store / "attempts" / f"{ref.removeprefix(REFS)}.json"


def _stored(report: Report) -> dict[str, Any]:
    findings = tuple(replace(finding, patches=()) for finding in report.findings)
    return asdict(replace(report, explained=(), findings=findings, open=tuple(c.clipped() for c in report.open)))


def _kept(repo: Repo) -> list[tuple[str, int, int, str]]:
    """Run, step, number and commit of each, oldest run first."""
    named = ((re.fullmatch(rf"{REFS}([\d-]+)/(\d+)-(\d+)", ref), id) for ref, id in repo.refs(REFS).items())
    return sorted((name[1], int(name[2]), int(name[3]), id) for name, id in named if name)


def _load(repo: Repo, run: str, step: int, number: int, id: str) -> Attempt:
    commit = repo.commit(id)
    attempt = Attempt(run, step, number, Record.parse(commit.message), commit.parents[0], id)
    with suppress(DelegitError):
        if reasons := store.load_as(_Reasons, _file(repo, attempt.ref)):
            why: dict[str, Any] = {"cause": reasons.cause, "failure": reasons.failure, "output": reasons.output}
            return replace(attempt, report=reasons.report, **why)
    # The ref was fetched from elsewhere, or the file is damaged. The gate can say its part again.
    return replace(attempt, report=Judge(repo).commit(commit), cause="gate")


def list_attempts(repo: Repo, run: str | None = None) -> list[Attempt]:
    """The attempts that did not land, of one run or of all, oldest first."""
    return [_load(repo, *entry) for entry in _kept(repo) if run in (None, entry[0])]


def next_number(repo: Repo, run: str, step: int) -> int:
    return max((entry[2] for entry in _kept(repo) if entry[:2] == (run, step)), default=0) + 1


def find_attempt(repo: Repo, name: str | None) -> Attempt | None:
    """The newest that fits `STEP`, `STEP-ATTEMPT` or either with `RUN/` before it. Without a name, the newest."""
    for entry in reversed(_kept(repo)):
        run, step, number, _ = entry
        short = (f"{step}", f"{step}-{number}")
        if name is None or name.removeprefix(REFS).removeprefix(f"{run}/") in (run, *short):
            return _load(repo, *entry)
    return None


def no_such_attempt(name: str | None) -> DelegitError:
    if name is None:
        return DelegitError("There is no refused attempt.", "`delegit log` lists the steps that landed.")
    return DelegitError(f"There is no refused attempt '{name}'.", "`delegit show --list` lists them.")


def drop_attempts(repo: Repo, writer: Writer, attempts: Sequence[Attempt]) -> None:
    writer.update_refs(repo, dict.fromkeys(attempt.ref for attempt in attempts))
    for attempt in attempts:
        _file(repo, attempt.ref).unlink(missing_ok=True)
    alive = {entry[0] for entry in _kept(repo)}
    for folder in (repo.store / "attempts").glob("*"):
        if folder.name not in alive:
            shutil.rmtree(folder, ignore_errors=True)
