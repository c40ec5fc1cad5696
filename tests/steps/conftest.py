import json
import shlex

import pytest

from tests.conftest import Sandbox
from tests.steps.samples import NOTES, TABLE


@pytest.fixture
def shop(repo):
    repo.commit("Start", {"prices.csv": TABLE, "notes.md": NOTES, ".gitignore": ".env\nbuild/\n"})
    return repo


class Script:
    """A delegate for `--exec` that writes the next of the given sets of files each time, and then repeats the last."""

    def __init__(self, folder, edits, then):
        self.folder = folder
        lines = [
            f"d={shlex.quote(str(folder))}",
            'echo >>"$d/calls"; n=$(($(wc -l <"$d/calls")))',
            'cat >"$d/prompt$n"',
        ]
        lines.append("case $n in")
        for number, files in enumerate(edits, 1):
            Sandbox(folder / str(number)).write({name: text for name, text in files.items() if text is not None})
            acts = [f"rm {shlex.quote(name)}" for name, text in files.items() if text is None]
            acts += [f'cp -R "$d/{number}/." .'] if len(acts) < len(files) else []
            lines.append(f"{'*' if number == len(edits) else number}) {'; '.join(acts)};;")
        (folder / "run.sh").write_text("\n".join([*lines, "esac", then]))
        self.command = f"sh {shlex.quote(str(folder / 'run.sh'))}"

    def __iter__(self):
        return iter(("--exec", self.command))

    @property
    def prompts(self):
        return [(self.folder / f"prompt{n + 1}").read_text() for n in range(len(list(self.folder.glob("prompt*"))))]


@pytest.fixture
def writes(tmp_path_factory):
    """`repo.delegit("run", "...", *writes({path: text}, {path: second try}, then="shell line"))`"""
    return lambda *edits, then="": Script(tmp_path_factory.mktemp("delegate"), edits, then)


@pytest.fixture
def plan(tmp_path):
    """`plan(step, step, retries=0)` gives the options that run such a plan. A step is a dict or an instruction."""

    def write(*steps, **settings):
        lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
        for step in steps:
            fields = step if isinstance(step, dict) else {"instruction": step}
            lines += ["[[step]]", *(f"{key} = {json.dumps(value)}" for key, value in fields.items())]
        (tmp_path / "plan.toml").write_text("\n".join(lines))
        return "--plan", tmp_path / "plan.toml"

    return write
