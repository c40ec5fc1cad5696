"""Past a limit on work, a file is reported as not checked, with the reason."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from delegit.formats.office import package
from delegit.gate import bulk, check

ROWS = [f"{n},item{n},{n}.50\n" for n in range(100, 400)]


def table(rows):
    return ("id,name,price\n" + "".join(rows)).encode()


def word_file(text):
    link = '<Relationship Id="1" Type="x/officeDocument" Target="document.xml"/>'
    with ZipFile(data := BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr("document.xml", f"<document><body><p><r><t>{text}</t></r></p></body></document>")
    return data.getvalue()


def found(before, after, instruction="Sort the rows"):
    return [(f.severity, f.kind) for f in check(before, after, instruction).findings]


@pytest.fixture(params=["MAX_UNITS", "MAX_TOKENS"], autouse=True)
def low_limit(request, monkeypatch):
    monkeypatch.setattr(bulk, request.param, 100)


def test_a_small_change_to_a_large_file_is_checked():
    after = table(reversed(ROWS)).replace(b"200.50", b"200.60")
    assert found({"a.csv": table(ROWS)}, {"a.csv": after}) == [("error", "altered")]


def test_rows_that_only_change_files_do_not_count():
    parts = {"b.csv": table(ROWS[:150]), "c.csv": table(ROWS[151:])}
    assert found({"a.csv": table(ROWS)}, parts, "Split the table") == [("error", "lost")]


@pytest.mark.parametrize("after", [{"a.csv": table(ROWS).replace(b".5", b".6")}, {"a.csv": table(ROWS * 2)}, {}])
def test_too_large_a_change_is_not_checked(after):
    [finding] = check({"a.csv": table(ROWS)}, after, "Remove what is stale").findings
    assert (finding.severity, finding.kind) == ("error", "unchecked")
    assert "more than 100" in finding.message


def test_one_copy_of_a_section_does_not_stand_for_another():
    section = "# Stock\n\n" + "".join(f"{row}\n" for row in ROWS)
    before, after = ({"a.md": (section * copies).encode()} for copies in (4, 2))
    assert found(before, after) == [("error", "unchecked")]


def test_an_emptied_file_is_named_and_an_added_one_is_a_warning():
    assert found({"a.csv": table(ROWS)}, {"a.csv": b""}) == [("error", "truncated")]
    assert found({}, {"a.csv": table(ROWS)}) == [("warning", "unchecked")]


def test_what_came_out_of_an_unchecked_file_is_not_called_invented():
    parts = {"b.csv": table(ROWS[:150])}
    assert found({"a.csv": table(ROWS)}, parts, "Split it") == [("error", "unchecked"), ("warning", "unchecked")]


def records(rows):
    return json.dumps(
        [dict(zip(("id", "name", "price"), row.strip().split(","), strict=True)) for row in rows]
    ).encode()


def test_what_went_into_an_unchecked_file_is_not_called_lost():
    before = {"a.csv": table(ROWS[:20]), "notes.txt": b"Prices are agreed with the supplier every spring.\n"}
    findings = check(before, {"all.json": records(ROWS * 3)}, "Convert the table to JSON").errors
    assert {(f.base_path, f.kind) for f in findings} == {("a.csv", "unchecked"), ("notes.txt", "lost")}


@pytest.mark.parametrize("to_json", [True, False])
def test_records_converted_to_or_from_a_table_have_more_room(to_json, monkeypatch):
    monkeypatch.setattr(bulk, "MAX_UNITS", 50)
    monkeypatch.setattr(bulk, "MAX_TOKENS", 400)
    rows, fewer = ROWS[:30], ROWS[:12] + ROWS[13:30]
    if to_json:
        before = {"a.csv": table(rows), "README.md": b"The prices are in a.csv.\n"}
        after = {"a.json": records(fewer), "README.md": b"The prices are in a.json.\n"}
        assert found(before, after, "Convert a.csv to a.json") == [("error", "lost")]
    else:
        assert found({"a.json": records(rows)}, {"a.csv": table(fewer)}, "Convert it to CSV") == [("error", "lost")]


@pytest.mark.parametrize("sizes", [(1, 900), (900, 1), (900, 901)])
def test_an_archive_past_a_limit_keeps_its_reason(sizes, monkeypatch):
    monkeypatch.setattr(package, "MAX_EXPANDED", 1000)
    before, after = ({"a.docx": word_file("word " * size)} for size in sizes)
    [finding] = check(before, after, "Fix the typos").findings
    assert (finding.severity, finding.kind) == ("error", "unchecked")
    assert "expands to more than" in finding.message


def test_rows_that_only_moved_need_no_census(monkeypatch):
    monkeypatch.setattr(bulk, "_census", None)
    rows = [f"{n},item{n},{n}.50\n" for n in range(100, 1400)]
    after = table(reversed(rows)).replace(b",200.50", b",200.60")
    assert found({"a.csv": table(rows)}, {"a.csv": after}) == [("error", "altered")]
