import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from delegit.formats.code import parsing
from delegit.formats.code.languages import LANGUAGES
from delegit.formats.code.reader import read
from delegit.formats.model import Role, Unit, Unreadable

SAMPLES = Path(__file__).parent / "samples"
PIECES = [
    *"(){}[]<>\"'`\\#;,\n\0é😀\ud800",
    "/*",
    "*/",
    "${",
    "<<A\n",
    "\\u",
    "\\x00",
    "<!--",
    "</",
    "&#0;",
    "$$",
    "  ",
]

# Unguarded, the first five end the process and the last three take minutes.
HAZARDS = """
from delegit.formats.code.parsing import parse
from delegit.formats.model import Unreadable

for grammar, text in [
    ("python", "".join(" " * i + "if a:\\n" for i in range(600)) + " " * 600 + "'a'"),
    ("yaml", "".join(" " * i + "a:\\n" for i in range(300))),
    ("yaml", "- " * 300),
    ("yaml", "? " * 300),
    ("ruby", "a=<<AAAAAAA+" * 300),
    ("java", "a<" * 100_000),
    ("cpp", "a=>%" * 100_000),
    ("bash", "a|" * 100_000),
]:
    try:
        parse(grammar, text)
    except Unreadable:
        print("refused")
parse("python", "".join(" " * i + "if a:\\n" for i in range(299)) + " " * 299 + 'f"{' * 300)
parse("yaml", "".join(" " * i + "a:\\n" + " " * i + "-\\n" for i in range(119)))
"""


def assert_sound(text, parsed):
    assert len(parsed.content) == len(text)
    for unit in Unit("file", Role.GROUP, 0, len(text), children=parsed.units).walk():
        at = unit.start
        for child in unit.children:
            assert at <= child.start < child.end <= unit.end
            at = child.end
    edges = [0, *(edge for span in parsed.literals for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(0 <= offset <= len(text) for offset in parsed.errors)


@pytest.mark.parametrize("language", [language.name for language in LANGUAGES])
def test_any_text_gives_a_sound_tree(language):
    random, original = Random(language), (SAMPLES / f"{language}.txt").read_text(encoding="utf-8")
    assert_sound("", read("", language))
    for _ in range(40):
        text = original
        for _ in range(random.randrange(8)):
            at, other = random.randint(0, len(text)), random.randrange(len(original))
            piece = random.choice([random.choice(PIECES), original[other : other + 30], ""])
            text = text[:at] + piece + text[at + random.choice([0, 1, 20]) :]
        with suppress(Unreadable):
            assert_sound(text, read(text, language))


def test_texts_that_would_crash_or_stall_a_grammar_are_refused():
    done = subprocess.run([sys.executable, "-c", HAZARDS], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout.split()) == (0, ["refused"] * 8), done.stderr


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("javascript", "function f() {" * 2000 + "}" * 2000),
        ("javascript", "x = " + "{\na: " * 2000 + "1" + "}" * 2000),
        ("javascript", "describe('a', () => {" * 2000 + "})" * 2000),
        ("cpp", "namespace a {" * 2000 + "}" * 2000),
        ("html", "<div>" * 2000),
    ],
    ids=["functions", "keys", "suites", "namespaces", "elements"],
)
def test_units_nested_too_deep_are_refused(language, text):
    with pytest.raises(Unreadable, match="deep"):
        read(text, language)


def test_a_long_chain_of_conditions_is_not_nesting():
    text = "#if A\n" + "".join(f"#elif B{n}\nint b{n};\n" for n in range(300)) + "#endif\n"
    assert len(read(text, "c").units) == 300


def test_a_deep_expression_is_read():
    assert len(read("x = " + "[" * 5000 + "'a'" + "]" * 5000, "python").literals) == 1


def test_many_heredocs_in_turn_are_read():
    assert len(read("a = <<~TEXT\n  #{b}\nTEXT\n" * 300, "ruby").units) == 300


def test_a_lexer_that_keeps_rereading_is_stopped():
    with pytest.raises(Unreadable, match="tangled"):
        read("/* " * 30_000, "c")


def test_an_oversized_text_is_refused():
    with pytest.raises(Unreadable, match="longer"):
        read(" " * (parsing.MAX_CHARACTERS + 1), "go")
