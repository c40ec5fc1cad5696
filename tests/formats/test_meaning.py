"""Two versions have the same tokens exactly when they mean the same, and content never hides a difference."""

import json
from random import Random

import pytest

from delegit.formats import tokens
from delegit.formats.registry import read


def load(path, text):
    doc = read(path, text.encode())
    assert not doc.errors and not doc.fallback
    assert len(doc.content) == len(doc.text)
    return doc


def values(doc):
    found = tokens.values(doc, 0, len(doc.text))
    assert found == [token.value for token in tokens.tokens(doc, [(0, len(doc.text))])]
    assert len(found) == tokens.count(doc, 0, len(doc.text))
    return found


def outline(unit):
    return [(child.kind, outline(child)) for child in unit.children]


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        ("a.py", "def f():\n  if a:\n    b()\n  c()\n", "def f():\n\tif a: b()\n\n\tc()\n"),
        ("a.py", 'def f():\n  """One\n  two."""\n', "def f():\n    '''One two.'''\n"),
        ("a.py", 'x = f"{a+b} c"\ny = 1.50 + 2.00\n', "x = f'{a + b} c'\ny = 1.5 + 2.0\n"),
        ("a.py", 'x = "a\\n b"\n', 'x = """a\n b"""\n'),
        ("a.js", "x = <p>Tea,\n  cake</p>; y = 1.0", "x = <p>Tea, cake</p>; y = 1"),
        ("a.java", 'class A { String s = """\n  a\n  """; }', 'class A { String s = """\n      a\n      """; }'),
        ("a.sh", "rm   -f  a\n", "rm -f a\n"),
        ("a.yaml", "a: no\nb: ~\nc:\nd: [On, TRUE]\n", "a: false\nb: null\nc: null\nd:\n- true\n- true\n"),
        ("a.yaml", "a: 10_000\nb: 0xFF\nc: +.5\nd: 12.50\n", "a: 10000\nb: 255\nc: 0.5\nd: 12.5\n"),
        ("a.yaml", "a: 2024-03-05T10:00:00.50Z\n", "a: 2024-03-05 10:00:00.500000+00:00\n"),
        ("a.yaml", "a: >\n  one,\n  two\n\n  three\n", 'a: "one, two\\nthree\\n"\n'),
        ("a.yaml", "a: >-\n  one\n    two\n  three\n", 'a: "one\\n  two\\nthree"\n'),
        ("a.yaml", "a: |\n  one\n   two\n", "a: |\n      one\n       two\n"),
        ("a.yaml", "a:\n  b: |2-\n     one\n", "a: {b: ' one'}\n"),
        ("a.yaml", "a: one,\n  two\nb: 'x\n\n  y'\n", 'a: "one,\\\n  \\ two"\nb: "x\\ny"\n'),
        ("a.toml", "a = 10_000\nb = 0o17\nc = 1e3\nd = +1_0.5\n", "a = 10000\nb = 15\nc = 1000.0\nd = 10.5\n"),
        ("a.toml", "a = 1979-05-27T07:32:00Z\n", "a = 1979-05-27 07:32:00+00:00\n"),
        ("a.toml", 'a = """\none \\\n   two\n"""\n', 'a = "one two\\n"\n'),
        ("a.toml", 'a = """one \\  \n two"""\n', 'a = "one two"\n'),
        ("a.csv", "a,b,c\nfalse,12.50,0.3\n", 'a,b,c\n"FALSE",12.5,0.30000000000000004\n'),
        ("a.csv", "a,b\nx (y),True\n", 'a;b\n"x (y)";true\n'),
        ("a.xml", '<?xml version="1.0" encoding="UTF-8"?><a b="1.50"/>', "<a b='1.5'/>"),
        ("a.md", "It costs $3.10, see max\\_size.\n", "It costs $3.1, see max_size.\n"),
        ("a.md", "```\nif a:\n  b\nc\n```\n", "```\nif a:\n    b\nc\n```\n"),
        (
            "a.ipynb",
            '{"cells": [], "metadata": {"language_info": {"version": "3.10"}}, "nbformat_minor": 2}',
            '{"cells": [], "metadata": {"language_info": {"version": "3.12.1"}}, "nbformat_minor": 5}',
        ),
    ],
)
def test_other_spellings_have_the_same_tokens(path, one, other):
    assert values(load(path, one)) == values(load(path, other))


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        ("a.py", "def f():\n  if a:\n    b()\n    c()\n", "def f():\n  if a:\n    b()\n  c()\n"),
        ("a.py", "if a:\n if b:\n  if c:\n   d\n  e\n", "if a:\n if b:\n  if c:\n   d\n e\n"),
        ("a.py", "for a in b:\n  if a:\n    c\n  else:\n    d\n", "for a in b:\n  if a:\n    c\nelse:\n    d\n"),
        ("a.py", 'x = ", ".join(a)\n', 'x = ",".join(a)\n'),
        ("a.py", 'x = "a b"\n', 'x = "a  b"\n'),
        ("a.py", 'x = "a\\tb"\n', 'x = "a b"\n'),
        ("a.py", 'x = "a"\n', "x = a\n"),
        ("a.py", 'f("a", "b")\n', 'f("a, b")\n'),
        ("a.py", "x = (a + b) * c\n", "x = a + b * c\n"),
        ("a.py", "x = 1.0\n", "x = 1\n"),
        ("a.py", 'x = "3.10"\n', 'x = "3.1"\n'),
        ("a.js", "x = `${a}`", "x = '${a}'"),
        ("a.c", "int x = 'a';", 'int x = "a";'),
        ("a.sh", "rm -r /tmp\n", "rm -r / tmp\n"),
        ("a.sh", 'echo "$a"\n', "echo '$a'\n"),
        ("a.sql", "SELECT 'a ';", "SELECT 'a';"),
        ("a.json", '{"a": "x y"}', '{"a": "x\\ny"}'),
        ("a.json", '{"a": "1"}', '{"a": 1}'),
        ("a.json", '{"a": "true"}', '{"a": true}'),
        ("a.json", '{"a": []}', '{"a": {}}'),
        ("a.json", '{"a": ""}', '{"a": " "}'),
        ("a.json", '{"a": "1.0"}', '{"a": "1"}'),
        ("a.yaml", "a: 'x\n  y'\n", "a: 'x\n\n  y'\n"),
        ("a.yaml", "a: |\n  x\n  y\n", "a: >\n  x\n  y\n"),
        ("a.yaml", "a: |\n  x\n", "a: |-\n  x\n"),
        ("a.yaml", "a: |\n  if x:\n    y\n    z\n", "a: |\n  if x:\n    y\n  z\n"),
        ("a.yaml", "a: 'no'\n", "a: no\n"),
        ("a.yaml", "a: []\n", "a:\n"),
        ("a.yaml", "country: NO\n", "country: false\n"),
        ("a.yaml", "on: push\n", "true: push\n"),
        ("a.yaml", "zip: 01234\n", "zip: 668\n"),
        ("a.yaml", "python-version: [3.9, 3.10]\n", "python-version: [3.9, 3.1]\n"),
        ("a.toml", 'a = "x "\n', 'a = "x"\n'),
        ("a.xml", "<version>2.20</version>", "<version>2.2</version>"),
        ("a.ini", "needs = 3.10\n", "needs = 3.1\n"),
        ("a.csv", 'a,b\n1,"x\ny"\n', "a,b\n1,x y\n"),
        ("a.csv", "tool,Version\nx,3.10\n", "tool,Version\nx,3.1\n"),
        ("a.csv", "a,b\nx,0.12345678901234567\n", "a,b\nx,0.12345678901234561\n"),
        ("a.md", "Needs Django 3.10.\n", "Needs Django 3.1.\n"),
        ("a.md", "See [[Crops]].\n", "See \\[[Crops]].\n"),
        ("a.md", "Run `a\\_b`.\n", "Run `a_b`.\n"),
        ("a.md", "```\nif a:\n  b\n  c\n```\n", "```\nif a:\n  b\nc\n```\n"),
        ("a.ipynb", '{"cells": [{"source": ["if a:\\n", "  b"]}]}', '{"cells": [{"source": ["if a:\\n", "b"]}]}'),
    ],
)
def test_another_meaning_shows_in_content_and_tokens(path, one, other):
    before, after = load(path, one), load(path, other)
    assert values(before) != values(after)
    assert before.content.split() != after.content.split()


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        ("a.py", "class A:\n  def f():\n    a\n    b\n", "class A:\n  def f():\n    a\n  b\n"),
        ("a.py", "class A:\n  def f():\n    a\n  def g(): b\n", "class A:\n  def f():\n    a\n    def g(): b\n"),
        ("a.py", "class A:\n  def f(): a\n  def g(): b\n", "class A:\n  def f(): a\ndef g(): b\n"),
        ("a.py", "if a:\n  b\n  c\n", "if a:\n  b\nc\n"),
        ("a.md", "- a\n- b\n", "- a\n  - b\n"),
    ],
)
def test_a_move_between_units_shows_in_the_content_around_them(path, one, other):
    assert load(path, one).content.split() != load(path, other).content.split()


def test_indentation_counts_in_yaml_that_no_grammar_reads():
    one, other = (
        read("a.yaml", f"{{{{- if x }}}}\na:\n  b:\n    c: 1\n{gap}d: 2\n".encode()) for gap in ("  ", "    ")
    )
    assert one.fallback and values(one) != values(other)


def test_strings_have_equal_tokens_only_if_they_are_equal():
    rng, seen = Random(1), {}
    for _ in range(1500):
        text = "".join(rng.choices('ab é,"  \n\t\\', k=rng.randint(0, 5)))
        written = json.dumps(text, ensure_ascii=rng.random() < 0.5)
        found = values(load("a.json", f'{{"k": {written}}}'))
        assert found == values(load("a.yaml", f"k: {written}\n")) == values(load("a.toml", f"k = {written}\n"))
        assert seen.setdefault(tuple(found), text) == text


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{"m": [[1, 2], [], 3, {"k": 4}]}'),
        ("a.yaml", "m:\n- - 1\n  - 2\n- []\n- 3\n- k: 4\n"),
        ("a.toml", "m = [[1, 2], [], 3, {k = 4}]\n"),
    ],
)
def test_every_member_of_an_array_is_a_unit(path, text):
    item = ("item", [])
    assert outline(load(path, text).root) == [("key", [("item", [item, item]), item, item, ("record", [("key", [])])])]


def test_loose_values_agree_across_formats():
    docs = load("a.json", '["Li,  Na", "12.50"]'), load("a.csv", '"Li, Na",12.5\n'), load("a.md", "Li, Na 12.50")
    assert [tokens.loose(values(doc)) for doc in docs] == [["Li", ",", "Na", "12.5"]] * 3
