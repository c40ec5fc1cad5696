"""A value means something only in its column, and a key only under its parent."""

import pytest

from delegit.gate import check

BOOK = (
    "day,who,paid,received,slip\n2025-06-09,Chandler,84.20,,k\n2025-04-17,Regatta,,310.00,l\n"
    "2025-05-30,Mooring,57.75,,m\n"
)
MODULE = "module ferry\n\nrequire (\n\tlib.test/tide v1.4.0\n)\n\nrequire (\n\tlib.test/moon v0.9.1 // indirect\n)\n"
PROGRAM = (
    'package pier\n\nimport "net/http"\n\nfunc Greet(w http.ResponseWriter) {\n\tw.WriteHeader(http.StatusOK)\n}\n'
)


def judged(name, before, after, instruction):
    return check({name: before.encode()}, {name: after.encode()}, instruction)


def with_columns_traded(text):
    rows = (line.split(",") for line in text.splitlines())
    return "".join(f"{a},{b},{d},{c},{e}\n" for a, b, c, d, e in rows)


@pytest.mark.parametrize(
    ("instruction", "result"),
    [
        ("Sort the rows by day", BOOK.replace("paid,received", "received,paid")),
        ("Reformat with semicolons", BOOK.replace("84.20,,", ",84.20,").replace(",", ";")),
        ("Reformat the file", BOOK.replace("Regatta,,", "Regatta,")),
    ],
)
def test_a_value_under_another_header_is_refused(instruction, result):
    assert not judged("book.csv", BOOK, result, instruction).passed


def test_columns_may_move_with_their_headers_and_separators_may_change():
    assert judged("book.csv", BOOK, with_columns_traded(BOOK), "Swap paid and received").passed
    assert judged("book.csv", BOOK, BOOK.replace(",", ";"), "Reformat with semicolons").verified


def test_sorting_moves_no_key_to_another_table():
    before = '[live]\nhost = "quay"\ntrace = false\n\n[trial]\nhost = "slip"\nport = 81\n'
    after = before.replace("trace = false\n", "") + "trace = false\n"
    assert not judged("pier.toml", before, after, "Sort the keys").passed


def test_indirect_dependencies_follow_a_bump():
    after = MODULE.replace("v1.4.0", "v1.5.0").replace("v0.9.1", "v0.11.3")
    assert judged("go.mod", MODULE, after, "Bump lib.test/tide from 1.4.0 to 1.5.0").passed


def test_a_go_import_that_joins_a_group_is_still_there():
    after = PROGRAM.replace('import "net/http"', 'import (\n\t"fmt"\n\t"net/http"\n)').replace(
        "}", '\tfmt.Println("hi")\n}'
    )
    assert judged("pier.go", PROGRAM, after, "Print a greeting").passed


@pytest.mark.parametrize(("row", "is_verified"), [("Quay,17,40", True), ("Dock,17,40", False)])
def test_a_value_is_proven_only_in_a_record_that_has_every_name_of_the_order(row, is_verified):
    table = "berth,depth,length\nQuay,17,40\nDock,17,40\nSlip,9,22\nPier,11,35\n"
    report = judged("berths.csv", table, table.replace(row, row[:-2] + "45"), "For Quay, depth 17, the length is 45")
    assert report.verified == is_verified
