"""Why commits were refused, the setting that would pass them, and what that setting would cost."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from delegit.bench.trials import Trial
from delegit.gate import Finding
from delegit.paths import matches

EVERYWHERE = "**"

_MOST = 5


@dataclass(frozen=True, slots=True)
class Cause:
    kind: str
    paths: str  # a pattern for the narrowest file or folder that holds most of these refusals
    commits: int
    example: tuple[str, Finding]  # a commit's id, and its error
    setting: str | None  # lines for `.delegit.toml`; None for a protected path, which no rule waives
    would_pass: int  # commits that have no other error
    would_miss: int  # planted faults that no other error stops


def causes(trials: Sequence[Trial]) -> list[Cause]:
    """The most frequent first. A commit counts once for each kind of error that it has."""
    refused = [trial for trial in trials if trial.verdict == "refused"]
    kinds = {error.kind for trial in refused for error in trial.errors} - {"unchecked"}
    found = [_cause(kind, refused, trials) for kind in sorted(kinds)]
    return sorted(found, key=lambda cause: -cause.commits)[:_MOST]


def _cause(kind: str, refused: Sequence[Trial], trials: Sequence[Trial]) -> Cause:
    by_commit = [paths for trial in refused if (paths := {_path(e) for e in trial.errors if e.kind == kind})]
    pattern = _narrowest(by_commit)
    # Warnings add up against the floor, so the errors would come back as `retention`.
    softened = () if kind == "protected" else tuple(dict.fromkeys((kind, "retention")))
    severity = ", ".join(f'{name} = "warning"' for name in softened)
    setting = f"[[rule]]\npaths = [{json.dumps(pattern, ensure_ascii=False)}]\nseverity = {{ {severity} }}"

    def within(errors: Sequence[Finding], kinds: Sequence[str]) -> list[Finding]:
        return [error for error in errors if error.kind in kinds and matches(_path(error), [pattern])]

    def is_cleared(errors: Sequence[Finding]) -> bool:
        return 0 < len(errors) == len(within(errors, softened))

    examples = [(trial.commit.id, errors[0]) for trial in refused if (errors := within(trial.errors, [kind]))]
    would_pass = sum(is_cleared(trial.errors) for trial in refused)
    would_miss = sum(is_cleared(trial.planted.errors) for trial in trials if trial.planted)
    return Cause(kind, pattern, len(examples), examples[-1], setting if softened else None, would_pass, would_miss)


def _path(error: Finding) -> str:
    return error.base_path or error.path or ""


def _narrowest(by_commit: Sequence[set[str]]) -> str:
    """The deepest file or folder that holds all the errors of more than half of the commits."""
    votes = Counter(place for paths in by_commit for place in set.intersection(*map(_places, paths)))
    return max((place for place, n in votes.items() if 2 * n > len(by_commit)), key=len, default=EVERYWHERE)


def _places(path: str) -> set[str]:
    return {f"/{path}", *(f"/{folder}/" for folder in PurePosixPath(path).parents[:-1])} if path else set()
