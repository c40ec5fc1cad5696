"""What `delegit bench` measured, for a terminal and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, get_args

from delegit.bench.causes import EVERYWHERE, Cause, causes
from delegit.bench.faults import KINDS, Kind
from delegit.bench.results import Results
from delegit.bench.trials import Outcome, Trial, Verdict
from delegit.gate import Finding
from delegit.render.json import document, finding_fields
from delegit.render.text import bold, clip, count, dim, safe, yellow
from delegit.steps.secrets import scrubbed

_VERDICTS: dict[Verdict, str] = {
    "verified": "verified",
    "reviewed": "reviewed",
    "open": "passed, not verified",
    "refused": "refused",
    "unchecked": "not checked",
}
_OUTCOMES: dict[Outcome, str] = {"stopped": "stopped", "open": "left open", "silent": "silent"}


def bench_text(gate: Results, reviewed: Results | None, *, verbose: bool = False) -> str:
    """The cases and causes are those that remain with the reviewer, if there is one."""
    lines = [*_tables(gate), "", *_tables(reviewed)] if reviewed else list(_tables(gate))
    results = reviewed or gate
    if verbose:
        lines += _cases(results)
    lines += _causes(results)
    return "\n".join(lines)


def _tables(results: Results) -> Iterator[str]:
    trials, verdicts = results.trials, results.verdicts
    title = f"{count(len(trials), 'commit')}, up to {trials[-1].commit.id[:7]}"
    yield bold(f"With {safe(results.reviewer)} as the reviewer" if results.reviewer else title)
    for verdict, label in _VERDICTS.items():
        if verdicts[verdict] or verdict not in ("reviewed", "unchecked"):
            yield f"  {label:22}{_share(verdicts[verdict], len(trials))}"
    if shortfalls := results.shortfalls:
        reason = clip(shortfalls.most_common(1)[0][0], 300)
        yield yellow(f"  {count(shortfalls.total(), 'review')} fell short. Most often: {reason}")
    yield ""
    if not (planted := len(results.planted())):
        yield "No fault was planted: no commit modified a file and left a unit of it well away from its changes."
        return
    yield bold(f"{count(planted, 'planted fault'):24}" + "".join(f"{label:>14}" for label in _OUTCOMES.values()))
    kinds: tuple[Kind | None, ...] = (*KINDS, None)
    for kind in kinds:
        if outcomes := results.outcomes(kind):
            yield f"  {kind or 'all':22}" + "".join(_share(outcomes[name], outcomes.total()) for name in _OUTCOMES)
    if results.outcomes()["silent"]:
        yield f"  Of the silent ones, {results.verified_faults:,} passed as verified."
    if planted < len(trials):
        yield dim(f"  {count(len(trials) - planted, 'commit')} had no place for a fault.")


def _share(part: int, whole: int) -> str:
    return f"{part:>7,}{part / whole:>7.1%}"


def _cases(results: Results) -> Iterator[str]:
    for trial in results.trials:
        missed = trial.planted if trial.planted and trial.planted.outcome != "stopped" else None
        if trial.errors or missed:
            yield f"\n{trial.commit.id[:7]}  {clip(scrubbed(trial.commit.subject), 100)}"
        yield from (f"  {error.kind}  {_error(error)}" for error in trial.errors)
        if missed:
            fault = missed.fault
            yield f"  {_OUTCOMES[missed.outcome]}  {safe(fault.path)}:{fault.line}  planted: {fault.kind}"
            yield from (
                dim(f"    {s} {clip(text, 200)}") for s, text in (("-", fault.before), ("+", fault.after)) if text
            )


def _error(error: Finding) -> str:
    return f"{safe(error.path or error.base_path or '')}  {clip(error.message, 100)}".strip()


def _causes(results: Results) -> Iterator[str]:
    if not (found := causes(results.trials)):
        return
    yield bold("\nMost frequent causes of refusal")
    for cause in found:
        place = "" if cause.paths == EVERYWHERE else f" in {safe(cause.paths[1:])}"
        yield f"  {cause.kind}{place}: {count(cause.commits, 'commit')}"
        yield dim(f"    such as {cause.example[0][:7]}  {_error(cause.example[1])}")
        if cause.setting is None:
            yield "    Only taking the path out of `protect` passes these."
            continue
        if not cause.would_pass:
            yield "    No one setting would pass a commit: each has other errors too."
            continue
        cost = count(cause.would_miss, "planted fault")
        yield f"    This would pass {count(cause.would_pass, 'commit')}, and no longer stop {cost}:"
        yield from (f"      {safe(line)}" for line in cause.setting.split("\n"))
    yield dim("\nA refusal may be right: -v lists them all. To try settings: delegit bench --config FILE")


def bench_json(gate: Results, reviewed: Results | None, seed: int) -> str:
    with_reviewer = reviewed and {"name": reviewed.reviewer, "shortfalls": reviewed.shortfalls, **_fields(reviewed)}
    return document({"seed": seed, **_fields(gate), "reviewer": with_reviewer})


def _fields(results: Results) -> dict[str, Any]:
    def outcomes(kind: Kind | None) -> dict[str, int]:
        counts = results.outcomes(kind)
        return {"total": counts.total(), **{name: counts[name] for name in get_args(Outcome)}}

    verdicts = results.verdicts
    return {
        "commits": {"total": len(results.trials), **{name: verdicts[name] for name in get_args(Verdict)}},
        "faults": {
            **outcomes(None),
            "verified": results.verified_faults,
            "kinds": {kind: outcomes(kind) for kind in KINDS},
        },
        "causes": [_cause_fields(cause) for cause in causes(results.trials)],
        "trials": [_trial_fields(trial) for trial in results.trials],
    }


def _cause_fields(cause: Cause) -> dict[str, Any]:
    commit, error = cause.example
    return asdict(cause) | {"example": {"commit": commit, **finding_fields(error)}}


def _trial_fields(trial: Trial) -> dict[str, Any]:
    planted = trial.planted
    return {
        "commit": trial.commit.id,
        "subject": scrubbed(trial.commit.subject),
        "verdict": trial.verdict,
        "errors": [finding_fields(error) for error in trial.errors],
        "fault": planted and asdict(planted.fault) | {"outcome": planted.outcome, "verified": planted.verified},
    }
