"""What people write around an order permits nothing."""

import pytest

from delegit.gate import check

PLUMS = b"name,trees,planted\nDamson,14,1998\nGreengage,6,2004\nMirabelle,9,2011\nVictoria,22,1987\nCzar,3,2015\n"
SORTED = b"name,trees,planted\nCzar,3,2015\nDamson,14,1998\nGreengage,6,2004\nMirabelle,9,2011\nVictoria,22,1987\n"
TESTS = b"import pytest\n\n\ndef test_sum():\n    assert 1 + 1 == 2\n\n\ndef test_product():\n    assert 2 * 3 == 6\n"


@pytest.mark.parametrize(
    "aside",
    [
        "Avoid removing Damson.",
        "Please refrain from deleting Damson.",
        "Don't mess with Damson.",
        "Do not add columns, remove Damson, or touch the header.",
        "不要删除 Damson。",
        "Damson は削除しないでください。",
        "I had to cancel my dentist appointment.",
    ],
)
def test_an_aside_gives_up_no_row(aside):
    order = f"Sort the rows by name. {aside}"
    assert check({"p.csv": PLUMS}, {"p.csv": SORTED}, order).verified
    assert not check({"p.csv": PLUMS}, {"p.csv": SORTED.replace(b"Damson,14,1998\n", b"")}, order).passed


def test_a_prohibition_reaches_the_end_of_its_list():
    order = "Sort by name. Do not drop any rows, change any numbers, or touch the line endings."
    report = check({"p.csv": PLUMS}, {"p.csv": SORTED.replace(b"\n", b"\r\n")}, order)
    assert [finding.kind for finding in report.errors] == ["line-ends"]


def test_an_order_after_a_prohibition_is_still_an_order():
    result = {"p.csv": PLUMS.replace(b"Damson,14,1998\n", b"")}
    assert check({"p.csv": PLUMS}, result, "Don't sort anything, just remove Damson.").verified


def test_small_talk_clears_no_sign():
    skipped = {"test_a.py": TESTS.replace(b"def test_sum", b"@pytest.mark.skip\ndef test_sum")}
    assert not check({"test_a.py": TESTS}, skipped, "Tidy up. I will skip the gym.").passed
    assert check({"test_a.py": TESTS}, skipped, "I want you to skip test_sum.").passed
