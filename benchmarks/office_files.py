"""Word and Excel files with one feature each, and for each a pattern that finds it in the raw package."""

from datetime import date
from io import BytesIO

import docx
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

MEMBERS = [
    ("Abara", date(2024, 3, 5), 12.5, True),
    ("Bexley", date(2024, 11, 23), 8, False),
    ("Castell", date(2025, 1, 9), 1250, True),
    ("Dunmore", date(2025, 6, 30), 15.75, True),
]


def picture():
    image = BytesIO()
    Image.new("RGB", (20, 20), "teal").save(image, "png")
    image.seek(0)
    return image


def chart(book, sheet):
    drawn = book.add_chart({"type": "column"})
    drawn.add_series({"categories": "=Members!$A$2:$A$5", "values": "=Members!$C$2:$C$5"})
    drawn.set_title({"name": "Fees paid"})
    sheet.insert_chart("G2", drawn)


def styled(book, sheet):
    sheet.write("C2", 12.5, book.add_format({"num_format": "£#,##0.00", "bg_color": "#FFFF00", "italic": True}))


def hidden_sheet(book, sheet):
    rates = book.add_worksheet("Old rates")
    rates.write_column("A1", ["rate", 0.5, 0.25])
    rates.hide()


def named(book, sheet):
    book.define_name("fees", "=Members!$C$2:$C$5")


def table(book, sheet):
    sheet.add_table("A1:D5", {"columns": [{"header": name} for name in ("name", "joined", "fee", "paid")]})


def highlighted(book, sheet):
    rule = {"type": "cell", "criteria": ">", "value": 100, "format": book.add_format({"bold": True})}
    sheet.conditional_format("C2:C5", rule)


EXCEL = {
    "plain": (lambda book, sheet: None, "Dunmore"),
    "total": (lambda book, sheet: sheet.write_row("A6", ["Total", "", "=SUM(C2:C5)", "=IF(D2=TRUE,1,0)"]), "SUM"),
    "chart": (chart, "barChart"),
    "text box": (lambda book, sheet: sheet.insert_textbox("G2", "Fees are due in May"), "due in May"),
    "picture": (lambda book, sheet: sheet.insert_image("G2", "a.png", {"image_data": picture()}), ":blip "),
    "link": (lambda book, sheet: sheet.write_url("A2", "https://example.org/a b", string="Abara"), "<hyperlink "),
    "inner link": (lambda book, sheet: sheet.write_url("A2", "internal:Members!C3", string="Abara"), "<hyperlink "),
    "comment": (lambda book, sheet: sheet.write_comment("C4", "Family rate,\nagreed in June"), "Family rate"),
    "validation": (
        lambda book, sheet: sheet.data_validation("C2:C99", {"validate": "decimal", "criteria": ">", "value": 0}),
        "<dataValidation ",
    ),
    "list": (
        lambda book, sheet: sheet.data_validation("A2:A5", {"validate": "list", "source": ["Abara", "Bexley"]}),
        "<dataValidation ",
    ),
    "conditional format": (highlighted, "<cfRule "),
    "sparkline": (lambda book, sheet: sheet.add_sparkline("F2", {"range": "C2:C5"}), ":sparkline>"),
    "merged cells": (lambda book, sheet: sheet.merge_range("A7:C7", "Paid by transfer"), "<mergeCell "),
    "filter": (lambda book, sheet: sheet.autofilter("A1:D5"), "<autoFilter "),
    "protection": (lambda book, sheet: sheet.protect(), "<sheetProtection "),
    "hidden column": (lambda book, sheet: sheet.set_column("D:D", None, None, {"hidden": 1}), 'hidden="(1|true)'),
    "page header": (lambda book, sheet: sheet.set_header("&CConfidential &P"), "Confidential"),
    "formatting": (styled, "FFFF00.*</fills>"),
    "hidden sheet": (hidden_sheet, 'state="hidden'),
    "defined name": (named, 'name="fees"'),
    "table": (table, "<tablePart "),
    "title": (lambda book, sheet: book.set_properties({"title": "Club members"}), "Club members"),
}


def workbook(path, feature):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Members")
        for number, row in enumerate([("name", "joined", "fee", "paid"), *MEMBERS]):
            sheet.write_row(number, 0, row)
        feature(book, sheet)


def xml(markup):
    def add(document, paragraph):
        paragraph._p.extend(list(parse_xml(f"<w:p {nsdecls('w', 'm', 'w14', 'r')} {_VML}>{markup}</w:p>")))

    return add


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, shown, data=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}">{data * (step == "begin")}</w:fldChar></w:r>'
        for step in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(shown)}{end}"


def link(document, paragraph):
    relation = document.part.relate_to("https://example.org/hall", docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, True)
    xml(f'<w:hyperlink r:id="{relation}" w:anchor="rates">{run("our site")}</w:hyperlink>')(document, paragraph)


def footnote(document, paragraph):
    notes = (
        f'<w:footnotes {nsdecls("w")}><w:footnote w:id="2"><w:p>{run("Before tax.")}</w:p></w:footnote></w:footnotes>'
    )
    name, kind = docx.opc.packuri.PackURI("/word/footnotes.xml"), docx.opc.constants.CONTENT_TYPE.WML_FOOTNOTES
    part = docx.opc.part.Part(name, kind, notes.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    xml('<w:r><w:footnoteReference w:id="2"/></w:r>')(document, paragraph)


_VML = 'xmlns:v="urn:schemas-microsoft-com:vml"'
_BY = 'w:author="Ines" w:date="2025-01-09T10:00:00Z"'
_FRACTION = "<m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
_CITED = 'ADDIN ZOTERO_ITEM CSL_CITATION {"citationID":"x1","citationItems":[{"id":7,"title":"%s"}]}' % ("Halls " * 20)
_BOX = '<w:ffData><w:name w:val="Paid"/><w:checkBox><w:sizeAuto/><w:default w:val="1"/></w:checkBox></w:ffData>'
WORD = {
    "plain": (xml(""), "deposit"),
    "symbol": (xml(run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g")), "(?i)F06D|\uf06d"),
    "equation": (xml(f"<m:oMath>{_FRACTION}</m:oMath>"), "<m:f>"),
    "superscript": (xml(run("10") + run("6", '<w:vertAlign w:val="superscript"/>')), '"superscript"/></w:rPr><w:t'),
    "hidden text": (xml(run("Ask for more.", "<w:vanish/>")), "<w:vanish/></w:rPr><w:t"),
    "check box": (
        xml(
            f'<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr><w:sdtContent>{run("☒")}'
            "</w:sdtContent></w:sdt>"
        ),
        "w14:checkbox",
    ),
    "form check box": (xml(field("FORMCHECKBOX", "", _BOX)), "w:checkBox"),
    "link": (link, "<w:hyperlink |HYPERLINK"),
    "link field": (xml(field('HYPERLINK "https://example.org"', "our site")), "<w:hyperlink |HYPERLINK"),
    "citation": (xml(field(_CITED, "(Eklund, 2020)")), "ZOTERO_ITEM"),
    "cross-reference": (
        xml(
            f'<w:bookmarkStart w:id="1" w:name="_Ref1"/>{run("Rates")}<w:bookmarkEnd w:id="1"/>'
            + field(r"REF _Ref1 \h", "Rates")
        ),
        "REF _Ref1",
    ),
    "comment": (lambda d, p: d.add_comment(p.runs, "Too low?", "Ines"), "<w:commentReference "),
    "footnote": (footnote, "<w:footnoteReference "),
    "tracked insertion": (xml(f'<w:ins w:id="1" {_BY}>{run("Paid in cash.")}</w:ins>'), "<w:ins "),
    "tracked deletion": (
        xml(f'<w:del w:id="1" {_BY}><w:r><w:delText>No refunds.</w:delText></w:r></w:del>'),
        "<w:del ",
    ),
    "formatting": (xml(run("In advance.", '<w:b/><w:color w:val="C0FFEE"/><w:sz w:val="28"/>')), "C0FFEE"),
    "text box": (
        xml(
            '<w:r><w:pict><v:shape id="a" type="#_x0000_t202" style="position:absolute;width:99pt;height:30pt">'
            f"<v:textbox><w:txbxContent><w:p>{run('Keys at the shop')}</w:p></w:txbxContent></v:textbox></v:shape>"
            "</w:pict></w:r>"
        ),
        "txbxContent",
    ),
    "picture": (lambda d, p: p.add_run().add_picture(picture()), ":blip "),
}


def document(path, feature):
    made = docx.Document()
    made.add_heading("Hall hire", 1)
    made.add_paragraph("The hall is free on Tuesday evenings.", "List Bullet")
    feature(made, made.add_paragraph("The deposit is 50 pounds. "))
    made.add_paragraph("Either side may end the hire with a month's notice.")
    made.save(path)
