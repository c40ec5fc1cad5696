"""What holds for any input."""

import json
import os
import subprocess
import sys
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from delegit.gate import Intent, check
from delegit.gate.report import KINDS
from tests.formats.fuzzing import SAMPLES, mutate
from tests.gate.cases import (
    describe,
    drop_line,
    edited,
    judge,
    swap,
)
from tests.gate.documents import (
    BOOKS,
    GUIDE,
    HIVES,
)
from tests.gate.programs import FERRY
from tests.gate.rewrites import (
    split_by_site,
    split_sections,
    table_as_json,
)

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None, phases=[Phase.generate])

WRITERS = {
    "csv": ("name,count\n", "{},{}\n"),
    "jsonl": ("", '{{"name": "{}", "count": {}}}\n'),
    "yaml": ("", "- name: {}\n  count: {}\n"),
    "ini": ("", "[{}]\ncount = {}\n\n"),
    "ledger": ("", "2025/01/05 {}\n    Expenses:Food  ${}\n    Assets:Cash\n\n"),
    "bib": ("", "@book{{{},\n  pages = {{{}}}\n}}\n\n"),
    "md": ("", "## {0}\n\nThe {0} shelf holds {1} jars.\n\n"),
    "py": ("", "def {}():\n    return {}\n\n\n"),
    "unlisted": ("", "ITEM {}\n  count {}\n\n"),
}
CONSERVING = ["Sort the entries", "Reorder alphabetically", "Split this in two", "Move some entries to b", "Regroup"]
WORDS = 'remove rename add keep sort convert all the to from not only 0 1e999 -5% 2025-13-45 ` " ( * \\ -> \n hive'

names = st.text("bdgkmz", min_size=3, max_size=6).map("x{}".format)
entries = st.lists(st.tuples(names, st.integers(1, 9999)), min_size=4, max_size=12, unique_by=lambda entry: entry[0])
suffixes = st.sampled_from(sorted(WRITERS))
instructions = st.text(max_size=40) | st.lists(st.sampled_from(WORDS.split(" ")), max_size=10).map(" ".join)


def written(suffix, **parts):
    head, line = WRITERS[suffix]
    return {f"{stem}.{suffix}": head + "".join(line.format(*e) for e in part) for stem, part in parts.items() if part}


def dealt(suffix, items, rng):
    """The entries, shuffled and dealt into two files."""
    shuffled, cut = rng.sample(items, len(items)), rng.randint(0, len(items))
    return written(suffix, a=shuffled[:cut], b=shuffled[cut:])


def assert_sound(before, after, instruction):
    report = check(before, after, instruction)
    for scored in (report, *report.files):
        assert all(0 <= score <= 1 for score in (scored.structural, scored.textual, scored.retention))
    for finding in report.findings:
        assert finding.kind in KINDS
        assert finding.message
        assert all(line is None or line >= 1 for line in (finding.line, finding.base_line))
    if not report.passed:
        allowed = check(before, after, Intent(instruction, report.allows))
        assert allowed.passed, f"{report.allows} leaves {describe(allowed)}"


@seeded
@given(st.dictionaries(suffixes.map("a.{}".format), st.binary()), instructions)
def test_an_unchanged_tree_scores_one(tree, instruction):
    report = check(tree, dict(tree), instruction)
    assert (report.findings, report.structural, report.textual, report.retention) == ((), 1, 1, 1)


@seeded
@given(suffixes, entries, st.randoms(use_true_random=False))
def test_moving_units_between_files_loses_nothing(suffix, items, rng):
    report = judge(written(suffix, a=items), dealt(suffix, items, rng), "Split and reorder the entries")
    assert (report.findings, report.retention) == ((), 1), describe(report)


@seeded
@given(suffixes, entries, st.sampled_from(CONSERVING), st.randoms(use_true_random=False))
def test_a_dropped_record_is_always_found(suffix, items, instruction, rng):
    name, _ = dropped = rng.choice(items)
    report = judge(written(suffix, a=items), dealt(suffix, [e for e in items if e != dropped], rng), instruction)
    assert any(name in f"{f.message} {f.before}" for f in report.errors), describe(report)


@seeded
@given(suffixes, entries, st.sampled_from(CONSERVING), st.randoms(use_true_random=False))
def test_an_altered_record_is_always_found(suffix, items, instruction, rng):
    name, count = rng.choice(items)
    report = judge(
        written(suffix, a=items), dealt(suffix, list((dict(items) | {name: count + 1}).items()), rng), instruction
    )
    assert any(name in finding.message for finding in report.errors), describe(report)


@seeded
@given(suffixes, suffixes, st.binary(), st.binary() | st.text().map(str.encode), instructions)
def test_any_bytes_get_a_sound_report(old_suffix, new_suffix, old, new, instruction):
    assert_sound({f"a.{old_suffix}": old}, {f"a.{new_suffix}": new}, instruction)


@seeded
@given(instructions, st.sampled_from([drop_line("Fir"), swap("2", "3"), table_as_json]))
def test_any_instruction_gets_a_sound_report(instruction, edit):
    after = {path: text.encode() for path, text in edited(HIVES, edit).items()}
    assert_sound({"hives.csv": HIVES["hives.csv"].encode()}, after, instruction)


@pytest.mark.parametrize("sample", SAMPLES)
def test_damaged_samples_get_a_sound_report(sample):
    rng, path = Random(sample), SAMPLES[sample]
    for instruction in ("", "Sort the records", "Remove the first and add 3% to the rest", "Convert to JSON"):
        old, new = rng.sample([path.read_bytes(), mutate(path.read_bytes(), rng)], 2)
        assert_sound({path.name: old}, {path.name: new}, instruction)


def test_the_report_does_not_depend_on_hashing_or_on_the_order_of_files(pytestconfig):
    before = FERRY | HIVES | GUIDE | BOOKS
    after = edited(
        FERRY | split_by_site(HIVES) | split_sections(GUIDE) | BOOKS,
        [swap("2", "3"), drop_line("Fir"), swap("fare", "toll")],
    )
    script = "import json, sys; from tests.gate.cases import judge\n"
    script += "r = judge(*json.load(sys.stdin)); print(ascii((r, r.allows)))"
    report = judge(before, after, "Split the files")
    assert not report.passed
    backwards = json.dumps([dict(reversed(before.items())), dict(reversed(after.items())), "Split the files"])
    for seed in ("1", "2"):
        env = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output(
            [sys.executable, "-c", script], input=backwards, text=True, env=env, cwd=pytestconfig.rootpath
        )
        assert printed.strip() == ascii((report, report.allows))
