"""Placeholders, and comments that only sound like them."""

import pytest

from tests.gate.cases import describe, judge


@pytest.mark.parametrize(
    ("remark", "is_placeholder"),
    [
        ("// Ignore these keys while blocked, like the rest of the input", False),
        ("// (e.g. via a trigger), defer the rest of this list too", False),
        ("// rest of the function", True),
        ("// Insert here the rest of the code", True),
        ("// TODO: fill in the rest of the function", True),
        ("// Keep the rest of the code", True),
        ("// Only the check above is new, and the rest of the body stays", True),
    ],
)
def test_a_comment_that_only_mentions_the_rest_is_no_placeholder(remark, is_placeholder):
    head, tail = "package keys\n\nfunc handle(event Event) {\n", "\tdispatch(event)\n}\n"
    before = f"{head}\tfor key, name := range expected {{\n\t\tpressed.record(key, name, clock.now())\n\t}}\n{tail}"
    report = judge({"keys.go": before}, {"keys.go": f"{head}\t{remark}\n\tpause(event)\n{tail}"}, "Add a pause")
    assert any(finding.kind == "placeholder" for finding in report.findings) == is_placeholder, describe(report)
