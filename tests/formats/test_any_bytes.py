"""No bytes make a reader crash, and past a limit the generic reader stands in."""

import re
from pathlib import Path
from random import Random

import pytest

from delegit.formats import generic, limits
from delegit.formats.registry import read
from tests.formats.fuzzing import SAMPLES, check_document, mutate, stretch


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_samples_keep_the_invariants(name):
    rng, path = Random(name), SAMPLES[name]
    base = read(path.name, path.read_bytes())
    damaged = [mutate(path.read_bytes(), rng) for _ in range(120)]
    noise = [bytes(rng.choices(range(9, 256), k=200)) for _ in range(5)]
    stretched = [head + piece * 300 + tail for head, piece, tail in (stretch(path.read_bytes(), rng) for _ in range(5))]
    for data in [b"", b"\n", *damaged, *noise, *stretched]:
        if doc := read(path.name, data, format=rng.choice([None, name, "generic"]), like=rng.choice([None, base])):
            check_document(doc)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", "[" * 5000),
        ("a.xml", "<a>" * 5000),
        ("a.md", "> " * 5000 + "x"),
        ("a.md", "- " * 5000 + "x"),
        ("a.rst", "".join(" " * depth + "x\n\n" for depth in range(300))),
        ("a.tex", "\\begin{quote}\n" * 300 + "\\end{quote}\n" * 300),
        ("a.yaml", "".join(" " * depth + "k:\n" for depth in range(300))),
        ("a.yaml", "[" * 2000 + "]" * 2000),
        ("a.yaml", "".join(" " * depth + "k:\n" for depth in range(110))),
        ("a.toml", "a." * 2000 + "a = 1"),
        ("a.toml", "a = " + "[" * 2000 + "]" * 2000),
        ("a.toml", "".join(f"[[{'.'.join('a' * depth)}]]\n" for depth in range(1, 150))),
    ],
    ids=lambda value: value[:12],
)
def test_deep_nesting_falls_back_and_says_why(path, text):
    doc = read(path, text.encode())
    check_document(doc)
    assert doc.format != "generic"
    assert "nested" in doc.fallback or "indentation" in doc.fallback
    assert not doc.errors


@pytest.mark.parametrize(
    ("limit", "reason"), [("MAX_CHARACTERS", "characters"), ("MAX_UNITS", "lines"), ("MAX_LINE", "a line")]
)
def test_size_limits_fall_back(monkeypatch, limit, reason):
    monkeypatch.setattr(limits, limit, 5)
    doc = read("a.md", SAMPLES["markdown"].read_bytes())
    assert reason in doc.fallback
    assert doc.root.children


def test_too_many_lines_are_cut_into_runs_that_an_insertion_hardly_moves(monkeypatch):
    monkeypatch.setattr(generic, "MAX_UNITS", 1000)
    lines = [f"row {n}\n" for n in range(20_000)]
    before, after = (read("a.dat", "".join(version).encode()) for version in (lines, ["new\n", *lines]))
    runs = [{doc.source(unit) for unit in doc.root.children} for doc in (before, after)]
    assert 20 < len(runs[0]) < 1000
    assert len(runs[0] - runs[1]) <= 2


def test_declared_entities_are_not_expanded():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doc = read("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{levels}]><a>&e9;</a>'.encode())
    assert doc.content.split()[-1] == "&e9;"
    assert not doc.errors


def test_a_yaml_scalar_may_be_only_a_unicode_space():
    assert read("a.yaml", "a: \u2028".encode()).fallback is None


def test_a_long_run_of_digits_is_one_syntax_error():
    assert list(read("a.json", b"1" * 200_000 + b"x").errors) == [0]


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as on Debian 12, Python matches those wrongly. An atomic group does the same job."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    sources = Path(limits.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if possessive.search(path.read_text(encoding="utf-8"))] == []
