"""Whatever a Word or Excel file can lose is a change, and another way to store the same thing is none."""

import pytest

from tests.formats.changes import changes
from tests.formats.office.packages import SPACES, archive, excel_parts, inline, links, paragraph, word_parts

STYLES = (
    '<styles><numFmts><numFmt numFmtId="164" formatCode="{}"/></numFmts><fonts><font/><font><b/></font></fonts>'
    '<cellXfs><xf/><xf fontId="1"/><xf numFmtId="164"/></cellXfs></styles>'
)
CHART = "<c><chart><plotArea><barChart><ser><val><f>Tea!$B$2:$B$4</f></val></ser></barChart></plotArea></chart></c>"
TEAS = ("Green", "Black", "White")


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


def field(code, shown="", data=""):
    begin = f'<fldChar fldCharType="begin">{data}</fldChar><instrText>{code}</instrText>'
    return f'{begin}<fldChar fldCharType="separate"/>{run(shown)}<fldChar fldCharType="end"/>'


def word(markup, **others):
    return archive(word_parts(f"<p>{run('The dose for a grown dog is ')}{markup}</p>", **others))


def book(teas=TEAS, below=(), extra="", parts=None, price="<c><v>3</v></c>", shown_as="0.00"):
    rows = [inline("name") + inline("price"), *(inline(tea) + price for tea in teas), *below]
    made = excel_parts(rows) | {"xl/c.xml": STYLES.format(shown_as)} | (parts or {})
    return archive(made | {"xl/a.xml": made["xl/a.xml"].replace("</worksheet>", f"{extra}</worksheet>")})


def drawing(markup):
    return {
        "xl/_rels/a.xml.rels": links(drawing="d.xml"),
        "xl/d.xml": f"<d {SPACES}>{markup}</d>",
    } | ({"xl/_rels/d.xml.rels": links(chart="e.xml"), "xl/e.xml": CHART} if "chart" in markup else {})


def comment(cell):
    note = f'<comments><comment ref="{cell}"><text><t>Too dear</t></text></comment></comments>'
    return {"xl/_rels/a.xml.rels": links(comments="n.xml"), "xl/n.xml": note}


def total(formula):
    return ["", f"{inline('Total')}<c><f>{formula}</f></c>"]


def lost(path, before, after):
    gone = [change.before for change in changes(path, before, after) if not change.after]
    assert all(node.doc.is_feature(node.unit) and not node.doc.is_feature(node.parent.unit) for node in gone)
    return {node.unit.kind for node in gone}


@pytest.mark.parametrize(
    ("kind", "markup", "left"),
    [
        ("equation", "<oMath><r><t>x</t></r></oMath>", ""),
        ("hidden text", run("five", "<vanish/>"), run("five")),
        ("check box", f"<sdt><sdtPr><checkbox/></sdtPr><sdtContent>{run('☒')}</sdtContent></sdt>", run("☒")),
        ("link", field('HYPERLINK "https://example.org/a"', "here"), run("here")),
        ("citation", field("CITATION Ekl20", "(Eklund)"), run("(Eklund)")),
        ("field", f'<fldSimple instr="REF dose">{run("five")}</fldSimple>', run("five")),
        ("bookmark", '<bookmarkStart name="dose"/>', ""),
        ("tracked insertion", f'<ins author="Ines">{run("five")}</ins>', run("five")),
        ("tracked deletion", "<del><r><delText>six</delText></r></del>", ""),
        ("formatting", run("five", '<b/><sz val="28"/>'), run("five")),
        ("text box", f"<pict><txbxContent>{paragraph('Shake well')}</txbxContent></pict>", ""),
        ("embedded object", "<object><OLEObject/></object>", ""),
    ],
)
def test_word_loses_a_unit(kind, markup, left):
    assert lost("a.docx", word(markup), word(left)) == {kind}


@pytest.mark.parametrize("kind", ["comment", "footnote", "endnote"])
def test_a_note_without_its_anchor_is_lost(kind):
    notes = {f"{kind}s": f'<{kind} id="2">{paragraph("Ask the vet first")}</{kind}>'}
    found = changes("a.docx", word(f'<{kind}Reference id="2"/>', **notes), word("", **notes))
    assert any("Ask the vet" in change.old_text and not change.after for change in found)


@pytest.mark.parametrize(
    ("markup", "other", "was"),
    [
        (f'{run("5 ")}<r><sym font="Symbol" char="F06D"/></r>{run("g")}', run("5 g"), "μg"),
        (run("5 ") + run("m", '<rFonts ascii="Symbol"/>') + run("g"), run("5 mg"), "μg"),
        (run("10") + run("6", '<vertAlign val="superscript"/>'), run("106"), "10^(6)"),
        ("<oMath><sSup><e><t>x</t></e><sup><t>2</t></sup></sSup></oMath>", "<oMath><t>x2</t></oMath>", "x^(2)"),
        (
            *(field("FORMCHECKBOX", "", f'<ffData><checkBox><checked val="{n}"/></checkBox></ffData>') for n in "10"),
            "☒",
        ),
    ],
)
def test_word_text_shows_what_a_reader_sees(markup, other, was):
    assert any(was in change.before.text for change in changes("a.docx", word(markup), word(other)) if change.before)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f'<hyperlink anchor="dose">{run("here")}</hyperlink>', field(r'HYPERLINK \l "dose"', "here")),
        (f'<fldSimple instr="REF dose">{run("five")}</fldSimple>', field(r" REF dose \h \* MERGEFORMAT", "five")),
        (run("five", "<b/>"), run("fi", '<b val="true"/><lang val="en"/>') + run("ve", '<b/><color val="auto"/>')),
        ('<r><sym font="Symbol" char="F06D"/></r>', run("μ")),
        ('<bookmarkStart name="_GoBack"/>', ""),
    ],
)
def test_word_stores_one_thing_in_several_ways(one, other):
    assert changes("a.docx", word(one), word(other)) == []


def test_a_style_is_compared_where_both_versions_state_it():
    def styled(settings):
        return word("", styles=f'<style type="paragraph" default="1" styleId="N"><rPr>{settings}</rPr></style>')

    assert changes("a.docx", styled(""), styled('<sz val="22"/>')) == []
    assert changes("a.docx", styled('<sz val="40"/>'), styled('<sz val="22"/>'))
    assert changes("a.docx", styled("<b/>"), styled(""))


@pytest.mark.parametrize(
    ("kind", "feature"),
    [
        ("macros", {"parts": {"xl/vbaProject.bin": "code"}}),
        ("part", {"parts": {"xl/unheard/of.dat": "data"}}),
        ("custom data", {"parts": {"customXml/item1.xml": "<Sources><Title>Teas</Title></Sources>"}}),
        ("chart", {"parts": drawing('<chart r:id="chart"/>')}),
        ("text box", {"parts": drawing("<sp><p><t>Prices rise in May</t></p></sp>")}),
        ("comment", {"parts": comment("B2")}),
        ("links", {"extra": '<hyperlink ref="A2" location="Tea!B4"/>'}),
        (
            "validation",
            {"extra": '<dataValidation type="list" sqref="A2:A9"><formula1>"a,b"</formula1></dataValidation>'},
        ),
        (
            "conditional format",
            {"extra": '<conditionalFormatting sqref="B2"><cfRule type="dataBar"/></conditionalFormatting>'},
        ),
        ("merged cells", {"extra": '<mergeCell ref="A6:B6"/>'}),
        ("protection", {"extra": '<sheetProtection sheet="1"/>'}),
        ("formatting", {"price": '<c s="1"><v>3</v></c>'}),
        ("formatting", {"price": '<c s="2"><v>3</v></c>'}),
    ],
)
def test_excel_loses_a_unit(kind, feature):
    assert lost("a.xlsx", book(**feature), book()) == {kind}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"price": '<c t="b"><v>1</v></c>'}, {"price": '<c t="b"><f>TRUE()</f><v>1</v></c>'}),
        ({"below": total("sum('Tea'!b2:b4)")}, {"below": total("SUM(Tea!B2:B4)")}),
        ({"parts": {"xl/calcChain.xml": "<a/>", "xl/theme/theme1.xml": "<a/>"}}, {}),
        tuple({"price": '<c s="2"><v>3</v></c>', "shown_as": code} for code in ("£0.00", "[$£-809]0.00;-0")),
    ],
)
def test_excel_stores_one_thing_in_several_ways(one, other):
    assert changes("a.xlsx", book(**one), book(**other)) == []


def test_a_comment_belongs_to_its_row():
    before, rows = book(parts=comment("B2")), TEAS[::-1]
    assert changes("a.xlsx", before, book(rows, parts=comment("B4"))) == []
    assert changes("a.xlsx", before, book(rows, parts=comment("B2")))


@pytest.mark.parametrize("formula", ["SUM(B2:B{})", "SUM($B$2:$B${})", "SUM(Tea!B2:B{})"])
def test_a_total_must_cover_an_inserted_row(formula):
    before, more = book(below=total(formula.format(4))), (*TEAS, "Mint")
    (added,) = changes("a.xlsx", before, book(more, total(formula.format(5))))
    assert added.label == "row Mint"
    stale = changes("a.xlsx", before, book(more, total(formula.format(4))))
    assert any("leaves rows out" in change.new_text for change in stale)


def test_a_reference_to_a_total_moves_with_it():
    def shares(teas, row):
        return book(teas, total(f"SUM(B2:B{len(teas) + 1})"), price=f"<c><f>3/$B${row}</f></c>")

    assert len(changes("a.xlsx", shares(TEAS, 6), shares((*TEAS, "Mint"), 7))) == 1
    assert len(changes("a.xlsx", shares(TEAS, 6), shares((*TEAS, "Mint"), 6))) > 1
