"""Run bisect and restore on a seeded history, and compare them with its known answers."""

from __future__ import annotations

import json
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from click.testing import CliRunner

from delegit.cli.main import main as delegit
from tests.history.maker import History


@dataclass
class Outcome:
    missed: set[str]
    blamed: set[str]  # wrongly
    wrong_files: list[str]  # they differ from the honest result, and restore gave no reason
    faults: int
    reasons: list[str]  # one for each fault that restore declined

    @property
    def is_right(self) -> bool:
        return not (self.missed or self.blamed or self.wrong_files)


def examine(history: History, folder: Path) -> Outcome:
    history.write(folder)
    named = {culprit["commit"] for culprit in ask(folder, "bisect", history.root)["culprits"]}
    restored = ask(folder, "restore", "--since", history.root, "--partial")
    findings = [(culprit["commit"], finding) for culprit in restored["culprits"] for finding in culprit["findings"]]
    declined = {(item["commit"], item["finding"]["message"]) for item in restored["blocked"]}
    excused = {finding["current_path"] for id, finding in findings if (id, finding["message"]) in declined}
    wrong = [p for p, text in history.ideal.items() if p not in excused and (folder / p).read_text() != text]
    reasons = [item["reason"].partition(" ")[2] for item in restored["blocked"]]
    return Outcome(history.culprits - named, named - history.culprits, wrong, len(findings), reasons)


def ask(folder: Path, *args: str) -> dict[str, Any]:
    """Delegit's JSON answer. It runs in this process, since starting it would take most of the time."""
    with chdir(folder):
        result = CliRunner().invoke(delegit, [*args, "--json"], catch_exceptions=False)
    if result.exit_code > 1:
        raise SystemExit(f"delegit {' '.join(args)} failed in {folder}: {result.stderr}")
    return json.loads(result.stdout)
