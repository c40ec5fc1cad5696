"""Slow erosion: no step fails, and together they take a file under its floor."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from delegit.gate import Drift, Finding, Policy, Report, allow
from delegit.git import Commit
from delegit.history.verdicts import record_of
from delegit.steps.judge import intent_of


def eroded(
    steps: Iterable[tuple[Commit, Report]], policy_for: Callable[[Commit], Policy]
) -> list[tuple[str, Finding, str]]:
    """For each file that ends under its floor: the commit that took it there, the finding, and its last path.

    What a failing step did to a file is that step's own damage, and does not count here.
    """
    drift = Drift()
    crossed: dict[str, tuple[str, Finding]] = {}
    for commit, report in steps:
        failed = {path for error in report.errors for path in (error.path, error.base_path) if path}
        files = [replace(f, unexplained=0, eroded=0) if {f.path, f.base_path} & failed else f for f in report.files]
        earlier, drift = drift, drift.after(replace(report, files=tuple(files)))
        for file in files:
            if file.base_path in crossed and file.path != file.base_path:
                culprit = crossed.pop(file.base_path)
                crossed |= {file.path: culprit} if file.path else {}
        changed = Drift({f.path: drift.files[f.path] for f in files if f.path and f.base_path})
        if not any(erosion.lost for erosion in changed.files.values()) and not crossed:
            continue
        policy = policy_for(commit)
        for path, erosion in changed.files.items():
            if not erosion.is_under(policy.floor_for(path)):
                crossed.pop(path, None)
        for finding in changed.crossed(earlier, policy):
            path = finding.path or ""
            if is_allowed(finding, intent_of(record_of(commit)).allow):
                crossed.pop(path, None)
                drift = Drift({name: erosion for name, erosion in drift.files.items() if name != path})
            else:
                crossed.setdefault(path, (commit.id, finding))
    return [(id, finding, path) for path, (id, finding) in crossed.items()]


def is_allowed(finding: Finding, specs: Iterable[str], *paths: str) -> bool:
    specs = list(specs)
    places = (replace(finding, path=path) for path in (finding.path, *paths))
    return any(allow.is_allowed(each, specs) for each in places)
