"""The smallest Word and Excel files that hold a given piece of XML."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

SPACES = 'xmlns="urn:main" xmlns:r="urn:relations"'


def archive(parts, compression=ZIP_DEFLATED):
    buffer = BytesIO()
    with ZipFile(buffer, "w", compression) as zipped:
        for name, xml in parts.items():
            zipped.writestr(name, xml)
    return buffer.getvalue()


def links(**targets):
    listed = "".join(f'<Relationship Id="{kind}" Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{listed}</Relationships>"


def word_parts(body, **others):
    style = '<style styleId="Titre{0}"><name val="heading {0}"/></style>'.format
    others = {"styles": style(1) + style(2), **others}
    return {
        "_rels/.rels": links(officeDocument="word/document.xml"),
        "word/document.xml": f"<document {SPACES}><body>{body}</body></document>",
        "word/_rels/document.xml.rels": links(**{kind: f"{kind}.xml" for kind in others}),
        **{f"word/{kind}.xml": f"<part {SPACES}>{xml}</part>" for kind, xml in others.items()},
    }


def excel_parts(rows, strings=()):
    return {
        "_rels/.rels": links(officeDocument="/xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook {SPACES}><sheets><sheet name="Tea" r:id="worksheet"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links(worksheet="a.xml", sharedStrings="b.xml", styles="c.xml"),
        "xl/a.xml": f"<worksheet {SPACES}><sheetData>{''.join(f'<row>{row}</row>' for row in rows)}</sheetData>"
        "</worksheet>",
        "xl/b.xml": f"<sst {SPACES}>{''.join(f'<si><t>{text}</t></si>' for text in strings)}</sst>",
        "xl/c.xml": '<styles><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styles>',
    }


def paragraph(text, style=""):
    return f'<p><pPr><pStyle val="{style}"/></pPr><r><t>{text}</t></r></p>'


def table(*rows):
    return "<tbl>" + "".join(f"<tr>{''.join(f'<tc>{paragraph(c)}</tc>' for c in row)}</tr>" for row in rows) + "</tbl>"


def inline(text):
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'
