"""Code that goes is held against the files that the step left alone."""

import pytest

from delegit.gate import check
from delegit.gate.inputs import GivenFiles
from tests.gate.cases import describe, drop_block, edited, judge, kinds, put, swap

POSTAGE = {
    "postage.py": """\
def letter_rate(grams):
    return 85 if grams <= 100 else 155


def parcel_rate(kilos, zone):
    surcharge = 120 * zone
    return 349 + 60 * kilos + surcharge


def label(name, street):
    return f"{name}, {street}"
""",
}
USER = {"till.py": "from postage import parcel_rate\n\nprint(parcel_rate(2, 1))\n"}
BYSTANDERS = {
    "other-name": {"till.py": "from postage import letter_rate\n\nprint(letter_rate(20))\n"},
    "other-module": {"till.py": "from courier import parcel_rate\n\nprint(parcel_rate(2, 1))\n"},
    "remark": {"till.py": "# postage once had a parcel_rate\nprint(85)\n"},
}
NO_PARCELS = edited(POSTAGE, [drop_block("def parcel_rate"), swap("\n\n\n\n", "\n\n\n")])
TIDY = "Remove unused code"


def judge_among(others, after, instruction):
    """Only the look-up knows of the other files."""
    before, after, others = ({p: text.encode() for p, text in t.items()} for t in (POSTAGE, after, others))
    return check(before, after, instruction, repository=GivenFiles(after | others))


@pytest.mark.parametrize("others", BYSTANDERS.values(), ids=list(BYSTANDERS))
def test_a_function_that_no_file_uses_may_go(others):
    report = judge_among(others, NO_PARCELS, TIDY)
    assert report.passed, describe(report)


def test_a_function_that_an_untouched_file_imports_is_lost():
    (error,) = judge_among(USER, NO_PARCELS, TIDY).errors
    assert (error.kind, error.unit) == ("lost", "function parcel_rate")
    assert "till.py still imports it" in error.message


def test_a_module_that_an_untouched_file_imports_is_lost():
    assert judge_among({}, {}, TIDY).passed
    (error,) = judge_among(USER, {}, TIDY).errors
    assert "till.py still imports it" in error.message


@pytest.mark.parametrize(("others", "code"), [(USER, 1), (BYSTANDERS["other-name"], 0)], ids=["used", "unused"])
def test_the_command_looks_into_the_repository(repo, others, code):
    repo.commit("Add the rates", POSTAGE | others)
    repo.write(NO_PARCELS)
    result = repo.delegit("check", "-m", TIDY, "--json")
    assert result.code == code, result.out
    assert ["till.py still imports it" in finding["message"] for finding in result.json["findings"]] == [True] * code


@pytest.mark.parametrize("left", ["", "\n"], ids=["nothing", "newline"])
@pytest.mark.parametrize("instruction", ["Add type hints", "Refactor postage.py", "Remove label", TIDY])
def test_an_emptied_module_is_one_fault(instruction, left):
    assert kinds(judge(POSTAGE, {"postage.py": left}, instruction)) == ["truncated"]


def test_a_module_may_be_emptied_into_another():
    after = edited(POSTAGE, [put("rates.py", POSTAGE["postage.py"]), put("postage.py", "")])
    report = judge(POSTAGE, after, "Move everything in postage.py to rates.py")
    assert report.passed, describe(report)


def test_a_shell_variable_may_be_set_further_down():
    body = 'if [ -n "$1" ]; then\n  echo "Setting up"\n{}  mkdir -p "$target_dir"\nfi\n'
    before = "#!/bin/sh\ntarget_dir=$HOME/.config/tool\n\n" + body.format("")
    after = "#!/bin/sh\n\n" + body.format("  target_dir=$(tool --config-dir)\n")
    report = judge({"install.sh": before}, {"install.sh": after}, "Ask the tool where its folder is")
    assert report.passed, describe(report)
