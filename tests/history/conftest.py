import pytest

from tests.history.stock import START, table


@pytest.fixture
def good(repo):
    """The id of a first commit that holds `stock.csv`."""
    return repo.commit("Start", {"stock.csv": table(START)})
