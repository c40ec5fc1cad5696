import shlex
import sys

import pytest

from tests.delegates.conftest import server, user_config  # noqa: F401
from tests.review import scripted
from tests.steps.conftest import plan, shop, writes  # noqa: F401


class Command:
    """Options that name a scripted reviewer, which notes each prompt."""

    def __init__(self, folder, words):
        self.folder = folder
        program = shlex.join([sys.executable, "-IS", scripted.__file__, *words])
        self.line = f"tee {shlex.quote(str(folder))}/$(ls {shlex.quote(str(folder))} | wc -l | tr -d ' ') | {program}"

    def __iter__(self):
        return iter(("--reviewer-exec", self.line))

    @property
    def prompts(self):
        return [path.read_text() for path in sorted(self.folder.iterdir())]


@pytest.fixture
def reviewer(tmp_path_factory):
    """`repo.delegit("check", *reviewer("attentive", "text of a fault"))`"""
    return lambda *words: Command(tmp_path_factory.mktemp("prompts"), words)
