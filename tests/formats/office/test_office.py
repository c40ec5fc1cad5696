from contextlib import suppress
from random import Random
from zipfile import ZIP_BZIP2

import pytest

from delegit.formats.model import FILLER, Role, Unreadable
from delegit.formats.office import docx, package, xlsx
from delegit.formats.office.formulas import shifted
from tests.formats.office.packages import archive, excel_parts, inline, paragraph, table, word_parts


def word(body, **others):
    return docx.read(archive(word_parts(body, **others)))


def excel(*rows, strings=()):
    return xlsx.read(archive(excel_parts(rows, strings)))


def cells(text, row):
    return [text[start:end] for start, end in row.table.cells(row)]


REPORT = (
    paragraph("Shop", "Titre1")
    + paragraph("We sell tea.")
    + paragraph("Prices", "Titre2")
    + table(("Tea", "Price"), ("Green", "3"), ("Black", ""))
    + paragraph("Hours", "Titre1")
)


def test_word_sections_and_tables():
    text, parsed = word(REPORT)
    assert text.splitlines()[:4] == [
        "Shop [formatting: heading 1]",
        "We sell tea.",
        "Prices [formatting: heading 2]",
        "Tea\tPrice",
    ]
    shop, hours = parsed.units[:2]
    assert [(unit.kind, unit.name) for unit in (*shop.children, hours)] == [
        ("heading", None),
        ("paragraph", None),
        ("section", "Prices"),
        ("section", "Hours"),
    ]
    header, green, black = shop.children[2].children[1].children
    assert (header.role, header.table.columns) == (Role.HEADER, ("Tea", "Price"))
    assert [cells(text, green), cells(text, black)] == [["Green", "3"], ["Black", ""]]


def test_word_text_reads_as_if_tracked_changes_were_accepted():
    edited = "<p><r><t>We se</t></r><del><r><t>nd</t></r></del><ins><r><t>ll tea.</t></r></ins></p><p/>"
    assert word(edited)[0] == "We sell tea. [tracked deletion: nd] [tracked insertion: ll tea.]\n"


def test_word_asides_without_page_numbers():
    page = '<fldChar fldCharType="begin"/><instrText> PAGE </instrText><t>7</t><fldChar fldCharType="end"/>'
    text, parsed = word(
        '<p><footnoteReference id="2"/><commentReference id="0"/></p>',
        footer=f"<p><t>Page </t>{page}</p>",
        footnotes=f'<footnote id="2">{paragraph("Hot")}</footnote>',
        comments=f'<comment id="0">{paragraph("Why?")}</comment>',
    )
    assert text == "[footnote] [comment]\nPage [field PAGE]\nHot\nWhy?\n"
    assert [unit.name for unit in parsed.units[1:]] == ["page footer", "footnotes", "comments"]


def test_excel_rows_values_and_header():
    values = '<c r="B3" s="1"><v>45292</v></c><c r="D3" t="b"><v>1</v></c><c><v>0.30000000000000004</v></c>'
    text, parsed = excel(inline("Stock"), "".join(map(inline, "ABCDE")), values)
    (sheet,) = parsed.units
    assert (sheet.name, [unit.kind for unit in sheet.children]) == ("Tea", ["row", "header", "row"])
    assert cells(text, sheet.children[2]) == ["", "2024-01-01", "", "TRUE", "0.3"]


def test_shared_strings_and_formulas_read_like_plain_ones():
    plain = excel(inline("Green") + "<c><f>C1*$D$1</f></c>", inline("Black") + "<c><f>C2*$D$1</f></c>")
    shared = excel(
        '<c t="s"><v>1</v></c><c><f t="shared" si="0">C1*$D$1</f><v>6</v></c>',
        '<c t="s"><v>0</v></c><c><f t="shared" si="0"/><v>8</v></c>',
        strings=("Black", "Green"),
    )
    assert shared[0] == plain[0] == "Tea\nGreen\t=C1*$D$1\nBlack\t=C2*$D$1\n"


def test_a_formula_differs_from_its_value_and_from_its_text():
    assert len({excel(cell)[0] for cell in ("<c><f>2*3</f><v>6</v></c>", "<c><v>6</v></c>", inline("=2*3"))}) == 3


def test_a_formula_that_moves_with_its_row_keeps_its_content():
    def content(row, formula):
        return excel(*[""] * (row - 1), f"<c><f>{formula}</f></c>")[1].content.replace(FILLER, "")

    assert content(9, "B9+C8") == content(10, "B10+C9") != content(10, "B9+C9")


def test_only_relative_references_shift():
    formula = "LOG10(Z1)+$A1+A$1+SUM(B:B,2:3)&\"A1\"&'Q1'!A1&Q1!A1&T[A1]"
    assert shifted(formula, 2, 1) == "LOG10(AA3)+$A3+B$1+SUM(C:C,4:5)&\"A1\"&'Q1'!B3&Q1!B3&T[A1]"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_never_expanded(encoding):
    xml = '<!DOCTYPE d [<!ENTITY a "tea">]><d><p><t>&a;</t></p></d>'.encode(encoding)
    with pytest.raises(Unreadable, match="entities"):
        docx.read(archive(word_parts("") | {"word/document.xml": xml}))


def test_limits(monkeypatch):
    with pytest.raises(Unreadable, match="deep"):
        word("<sdt>" * 2000 + "</sdt>" * 2000)
    with pytest.raises(Unreadable, match="compressed"):
        docx.read(archive(word_parts(""), ZIP_BZIP2))
    monkeypatch.setattr("delegit.formats.office.rendition.MAX_CHARACTERS", 100_000)
    with pytest.raises(Unreadable, match="longer"):
        excel(*['<c r="XFD1"><v>1</v></c>'] * 10)
    monkeypatch.setattr(package, "MAX_EXPANDED", 100_000)
    with pytest.raises(Unreadable, match="expands"):
        word(" " * 100_000)


@pytest.mark.parametrize(
    ("read", "parts"),
    [
        (docx.read, word_parts(REPORT)),
        (xlsx.read, excel_parts(['<c r="A1" t="s"><v>0</v></c><c s="1"><v>9</v></c><c><f>A1</f></c>'], ["Tea"])),
    ],
    ids=["docx", "xlsx"],
)
def test_damaged_files_are_read_or_refused(read, parts):
    random, whole = Random(1), archive(parts)
    with pytest.raises(Unreadable):
        read(whole[:-30])
    for _ in range(300):
        flipped = bytearray(whole)
        flipped[random.randrange(len(whole))] = random.randrange(256)
        name = random.choice(list(parts))
        at = random.randrange(len(parts[name]))
        edited = parts[name][:at] + random.choice(["", "9", "-", "x", "e99", "\t"]) + parts[name][at + 1 :]
        for data in (bytes(flipped), archive(parts | {name: edited})):
            with suppress(Unreadable):
                text, parsed = read(data)
                assert "\0" not in text
                assert all(unit.end <= len(text) for unit in parsed.units)
