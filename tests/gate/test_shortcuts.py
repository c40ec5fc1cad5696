"""Code that is written for speed gives the answers of the plain way."""

from random import Random

import pytest
from rapidfuzz.distance import LCSseq

from delegit.diff.sequences import common_blocks, equal_items
from delegit.formats import tokens
from delegit.formats.registry import read


@pytest.mark.parametrize("lengths", [(3, 3), (20, 15), (90, 130), (5000, 12)])
def test_common_blocks_are_a_longest_common_subsequence(lengths):
    random = Random(0)
    for kinds in range(1, 30):
        old, new = (random.choices(range(kinds), k=length) for length in lengths)
        places = [(i + n, j + n) for i, j, size in common_blocks(old, new) for n in range(size)]
        assert len(places) == LCSseq.similarity(old, new)
        assert all(old[i] == new[j] for i, j in places)
        assert all(list(side) == sorted(set(side)) for side in zip(*places, strict=True))


def test_equal_items_pair_first_with_first():
    assert equal_items("abab", "bbac", in_order=False) == {0: 2, 1: 0, 3: 1}


@pytest.mark.parametrize("path", ["a.md", "a.py", "a.csv"])
def test_counting_tokens_agrees_with_cutting_them(path, monkeypatch):
    monkeypatch.setattr(tokens, "_BATCH", 7)
    text = "".join(Random(0).choices([*"0019eEax_ ,,..-+:\né日\u00a0", "000"], k=20_000))
    doc = read(path, text.encode())
    assert tokens.count(doc, 0, len(doc.text)) == len(tokens.tokens(doc, [(0, len(doc.text))]))
