"""Scope, modes, and files that are not read as text."""

import pytest

from delegit.gate import File, Intent
from delegit.gate.inputs import EXECUTABLE, LINK, SUBMODULE
from tests.gate.cases import (
    describe,
    edited,
    judge,
    kinds,
    put,
    rename,
    sort_lines,
    swap,
)
from tests.gate.documents import (
    HIVES,
)
from tests.gate.programs import FERRY

SCRIPT = b"#!/bin/sh\nexec python desk.py\n"
PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 5120\n"


@pytest.mark.parametrize(
    ("scope", "edit", "outside"),
    [
        (("fares.py",), swap("4.75", "5"), []),
        (("fares.py",), put("notes.md", "New.\n"), []),
        (("docs",), swap("a party", "a group"), []),
        (("docs/*.md",), swap("a party", "a group"), []),
        (("fares.py",), swap("a party", "a group"), ["docs/api.md"]),
        (("api.md",), swap("a party", "a group"), ["docs/api.md"]),
        (("doc",), swap("a party", "a group"), ["docs/api.md"]),
        (("fares.py",), put("docs/api.md", None), ["docs/api.md"]),
    ],
)
def test_only_existing_files_in_scope_may_change(scope, edit, outside):
    after = edited(FERRY, edit)
    report = judge(FERRY, after, Intent("Polish", scope=scope))
    assert [(f.kind, f.base_path) for f in report.errors] == [("scope", path) for path in outside]
    assert judge(FERRY, after, Intent("Polish", report.allows, scope)).passed


@pytest.mark.parametrize(
    ("before", "after", "instruction", "found"),
    [
        (File(SCRIPT, EXECUTABLE), File(SCRIPT), "Tidy up", ["mode"]),
        (File(SCRIPT, EXECUTABLE), File(SCRIPT.replace(b"python", b"python3")), "Use python3", ["mode"]),
        (File(SCRIPT), File(SCRIPT, EXECUTABLE), "Make start.sh executable", []),
        (File(SCRIPT), File(SCRIPT, EXECUTABLE), "chmod +x", []),
        (File(SCRIPT), File(b"bin/start", LINK), "Replace start.sh with a symlink to bin/start", []),
        (File(SCRIPT), File(PICTURE), "Tidy up", ["encoding"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_modes(before, after, instruction, found):
    trees = {"start.sh": before}, {"start.sh": after}
    report = judge(*trees, instruction)
    assert kinds(report) == found, describe(report)
    assert judge(*trees, Intent(instruction, report.allows)).passed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param(File(PICTURE), File(PICTURE + b"\0"), id="binary"),
        pytest.param(File(b"v1", LINK), File(b"v2", LINK), id="link"),
        pytest.param(File(b"a" * 40, SUBMODULE), File(b"b" * 40, SUBMODULE), id="submodule"),
        pytest.param(POINTER.format("a" * 64), POINTER.format("b" * 64), id="pointer"),
    ],
)
def test_what_is_not_text_is_compared_by_identity(old, new):
    updated = judge({"logo": old}, {"logo": new}, "Update the logo")
    assert updated.passed
    assert [file.examined for file in updated.files] == ["identity"]
    assert judge({"logo": old}, {"art/logo": old}, "Move the artwork").findings == ()
    assert judge({"logo": old}, {}, "Remove the logo").passed
    resorted = edited(HIVES, sort_lines(reverse=True))
    assert kinds(judge(HIVES | {"logo": old}, resorted, "Sort the hives")) == ["lost"]
    assert kinds(judge(HIVES | {"logo": old}, resorted | {"logo": new}, "Sort the hives")) == ["unchecked"]


def test_a_file_that_becomes_executable_is_mentioned():
    report = judge({"start.sh": SCRIPT}, {"start.sh": File(SCRIPT, EXECUTABLE)}, "Reformat")
    assert [finding.kind for finding in report.findings] == ["mode"]


def test_a_file_turned_into_a_link_is_one_fault():
    assert kinds(judge({"start.sh": SCRIPT}, {"start.sh": File(b"bin/start", LINK)}, "Tidy up")) == ["mode"]


def test_an_unread_file_never_counts_as_checked():
    report = judge({"big.csv": File(b"1", unread="too large")}, {"big.csv": File(b"2", unread="too large")}, "Sort")
    assert [file.examined for file in report.files] == ["unchecked"]
    assert [(f.kind, "too large" in f.message) for f in report.findings] == [("unchecked", True)]


def test_a_fallback_is_named():
    before = {"deep.json": "[" * 300 + "1" + "]" * 300}
    (file,) = judge(before, edited(before, swap("1", "1, 2")), "Add 2").files
    assert "deep" in file.note


def test_touched_files_are_listed_with_their_status():
    after = edited(
        FERRY, [rename("desk.py", "till.py"), put("docs/api.md", None), put("new.md", "Hi\n"), swap("4.75", "5")]
    )
    assert {(file.base_path, file.path, file.status) for file in judge(FERRY, after).files} == {
        ("desk.py", "till.py", "renamed"),
        ("docs/api.md", None, "deleted"),
        (None, "new.md", "added"),
        ("fares.py", "fares.py", "modified"),
    }
