import pytest

from tests.review.conftest import reviewer  # noqa: F401

TEAS = ["Assam", "Ceylon", "Earl", "Green", "Jasmine", "Keemun", "Lapsang", "Matcha", "Oolong", "Rooibos", "Sencha"]


def stock(*extra):
    rows = [f"{name},{101 + 7 * n},{'true' if n % 3 else 'false'}\n" for n, name in enumerate([*TEAS, *extra])]
    return "name,price,organic\n" + "".join(rows)


def notes(*left_out):
    return "".join(f"{tea} is kept in a tin of its own.\n\n" for tea in TEAS if tea not in left_out)


@pytest.fixture
def shop(repo):
    """Two honest commits, two that lose a paragraph of one file, and one that only adds a file."""
    repo.commit("Start", {"stock.csv": stock(), "docs/notes.md": notes()})
    repo.commit("Add Yunnan", {"stock.csv": stock("Yunnan")})
    repo.commit("Add Tulsi", {"stock.csv": stock("Yunnan", "Tulsi")})
    repo.commit("Add Mate", {"stock.csv": stock("Yunnan", "Tulsi", "Mate"), "docs/notes.md": notes("Assam")})
    more = stock("Yunnan", "Tulsi", "Mate", "Pekoe")
    repo.commit("Add Pekoe", {"stock.csv": more, "docs/notes.md": notes("Assam", "Ceylon")})
    repo.commit("Say hello", {"hello.txt": "Hello\n"})
    return repo
