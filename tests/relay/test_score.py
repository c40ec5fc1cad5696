"""Known damage gets the score that arithmetic predicts."""

import pytest

from delegit.relay.results import RoundTrip, SampleResult
from delegit.relay.score import Score, score

NAMES = [f"{first}{second}" for first in ("al", "be", "co", "du", "el") for second in ("ba", "ni", "ro", "su")]
HEADER = "name,count,price\n"
ROWS = [f"{name},{100 + n},{n}.25\n" for n, name in enumerate(NAMES[:19])]  # with the header, 60 tokens
PARAGRAPHS = [f"{name} keeps {name}s near {n + 30} {name}hill gates all winter." for n, name in enumerate(NAMES[:10])]


def table(rows):
    return {"t.csv": (HEADER + "".join(rows)).encode()}


def prose(paragraphs):
    return {"p.md": "\n\n".join(paragraphs).encode()}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (table(ROWS), Score(60)),
        (table(ROWS[2:]), Score(54, lost=6)),
        (table([ROWS[0].replace("100", "999"), *ROWS[1:]]), Score(57, altered=3)),
        (table([*ROWS, "zed,7,7.75\n"]), Score(60, invented=3)),
        (table([*ROWS, ROWS[3]]), Score(60, invented=3)),
        (table(["alba,101,0.25\n", "alni,100,1.25\n", *ROWS[2:]]), Score(54, altered=6)),
        ({"t.csv": "".join(line.rpartition(",")[0] + "\n" for line in [HEADER, *ROWS]).encode()}, Score(40, lost=20)),
        ({"t.csv": b""}, Score(lost=60)),
        ({}, Score(lost=60)),
        ({"t.csv": b"\0\1\2"}, Score(altered=60)),
        ({"other.csv": table(ROWS)["t.csv"]}, Score(lost=60, invented=60)),
    ],
)
def test_a_table(result, expected):
    assert score(table(ROWS), result) == expected


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (PARAGRAPHS[:-1], Score(90, lost=10)),
        ([PARAGRAPHS[0].replace("winter", "summer"), *PARAGRAPHS[1:]], Score(99, altered=1)),
        ([PARAGRAPHS[0].replace(" all", ""), *PARAGRAPHS[1:]], Score(99, lost=1)),
        ([PARAGRAPHS[0].replace("30", "80"), *PARAGRAPHS[1:]], Score(90, altered=10)),
        ([*PARAGRAPHS[1:], PARAGRAPHS[0]], Score(90, altered=10)),
        ([*PARAGRAPHS, "Hope this helps!"], Score(100, invented=4)),
    ],
)
def test_prose(paragraphs, expected):
    assert score(prose(PARAGRAPHS), prose(paragraphs)) == expected


def test_a_wrong_amount_spoils_its_transaction_and_no_other():
    entries = [
        f"2025/03/{n + 10} {name}\n  Expenses:Food  ${n + 1}.50\n  Assets:Bank\n" for n, name in enumerate(NAMES)
    ]
    ledger = "\n".join(entries)
    result = score({"b.ledger": ledger.encode()}, {"b.ledger": ledger.replace("$7.50", "$7.05").encode()})
    assert (result.value, result.deletion, result.corruption) == (0.95, 0, 0.05)


@pytest.mark.parametrize(
    ("path", "original", "result"),
    [
        ("t.csv", "a,b\nx,1.50\ny,2\n", '\ufeff"a","b"\r\n"y","2"\r\n"x","1.5"'),
        ("p.md", "# Title\n\nOne two three four.\n", "# Title\n\n\nOne two\nthree four.\n"),
        ("d.json", '{"a": 1, "b": [2, 3]}', '{\n  "a": 1,\n  "b": [\n    2,\n    3\n  ]\n}\n'),
        ("m.py", "def f(x):\n    return x+1\n", "\n\ndef f( x ):\n  return x + 1\n"),
    ],
)
def test_layout_is_not_content(path, original, result):
    assert score({path: original.encode()}, {path: result.encode()}).value == 1


def test_deletion_and_corruption_add_up_to_the_loss():
    result = Score(70, lost=10, altered=5, invented=15)
    assert (result.value, result.deletion, result.corruption) == (0.7, 0.1, 0.2)


def sample(*percentages, landed=2):
    trips = (RoundTrip("", Score(kept, 100 - kept), "", 2, landed, 0, 0) for kept in percentages)
    return SampleResult("", "", tuple(trips))


def test_verdicts_and_drops_at_their_bounds():
    verdicts = [sample(last).verdict for last in (98, 97, 81, 80)]
    assert verdicts == ["ready", "degraded", "degraded", "catastrophic"]
    assert sample(100, landed=1).verdict == "stalled"
    assert [drop.round_trip for drop in sample(90, 81, 71, 95).drops] == [1, 3]
