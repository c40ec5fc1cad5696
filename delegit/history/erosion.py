"""Slow erosion: no step fails, and together they take a file under its floor.

Within a run that is an error, as it was when the run was made. People and other tools shorten files on purpose all the
time, so anywhere else it is only a note.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from delegit.gate import Drift, Finding, Report
from delegit.git import Commit, Repo
from delegit.steps.judge import Judge
from delegit.steps.losses import drift_after, drift_findings
from delegit.steps.record import record_of


class Eroded(NamedTuple):
    commit: str  # the one that took the file under its floor
    finding: Finding
    path: str  # where the file is at the end
    in_run: bool


def earlier_steps(repo: Repo, commits: Sequence[Commit], reports: Mapping[str, Report]) -> list[Commit]:
    """The steps that came before these commits in their runs, as far as their losses could matter."""
    lossy = (c for c in commits if any(file.unexplained or file.eroded > 0 for file in reports[c.id].files))
    last = {record.run: commit for commit in lossy if (record := record_of(commit)).run and record.step != 1}
    return [
        step
        for run, commit in last.items()
        for step in repo.commits("--fixed-strings", f"--grep=Delegit-Run: {run}", commit.id)
        if step.id not in reports and record_of(step).run == run
    ]


def in_runs(judge: Judge, commits: Sequence[Commit], reports: Mapping[str, Report]) -> dict[str, list[Finding]]:
    """By commit, what `delegit run` says of each step's drift."""
    drifts: dict[str, Drift] = {}
    found = {}
    for commit in commits:
        if run := (record := record_of(commit)).run:
            drifts[run], findings = _step(judge, drifts.get(run, Drift()), commit, reports[commit.id])
            found[commit.id] = findings if record.step != 1 else []  # it may be the only one, and nothing adds up
    return found


def eroded(judge: Judge, commits: Sequence[Commit], reports: Mapping[str, Report], earlier: int = 0) -> list[Eroded]:
    """One entry for each file that ends under its floor. The `earlier` first commits count, and are not named."""
    of_runs = in_runs(judge, commits, reports)
    drift = Drift()
    under: dict[str, Eroded] = {}
    for number, commit in enumerate(commits):
        report = reports[commit.id]
        drift, findings = _step(judge, drift, commit, report)
        for file in report.files:
            entry = under.pop(file.base_path or "", None)
            if entry and file.path in drift.files and file.path:
                is_under = drift.files[file.path].is_under(judge.policy_of(commit).floor_for(file.path))
                under |= {file.path: entry._replace(path=file.path)} if is_under else {}
        for in_run, group in ((True, of_runs.get(commit.id, [])), (False, findings)) if number >= earlier else ():
            for finding in group:
                path = finding.path or ""
                if path not in under or in_run > under[path].in_run:
                    under[path] = Eroded(commit.id, finding, path, in_run)
    return list(under.values())


def _step(judge: Judge, drift: Drift, commit: Commit, report: Report) -> tuple[Drift, list[Finding]]:
    """What a failing commit did to a file is its own damage, and a file that is gone erodes no further."""
    failed = {path for error in report.errors for path in (error.path, error.base_path) if path}
    files = (
        replace(file, unexplained=0, eroded=0) if not file.path or {file.path, file.base_path} & failed else file
        for file in report.files
    )
    report, record = replace(report, files=tuple(files)), judge.allowing(record_of(commit))
    is_lossy = any(file.unexplained or file.eroded > 0 for file in report.files)
    findings = drift_findings(report, drift, record, judge.policy_of(commit)) if is_lossy else []
    return drift_after(drift, report, record), findings
