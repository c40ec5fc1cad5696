"""A few of the histories of `python -m benchmarks.histories`, kept short."""

import pytest

from tests.history.examining import examine
from tests.history.maker import History


@pytest.mark.parametrize("seed", range(5))
def test_bisect_names_the_planted_commits_and_restore_undoes_them(tmp_path, seed):
    history = History(seed, length=40, damage=0.2)
    outcome = examine(history, tmp_path / "history")
    assert history.culprits and outcome.is_right, outcome
    assert len(outcome.reasons) < outcome.faults / 2
