"""What a workbook's cell styles do, in the terms on which programs agree."""

from __future__ import annotations

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from delegit.formats.office.package import attribute, is_on

_DATE_FORMAT_IDS = (*range(14, 23), *range(27, 37), 45, 47, *range(50, 59))
_BUILT_IN = {
    **dict.fromkeys(map(str, _DATE_FORMAT_IDS), "yyyy"),
    **dict.fromkeys(("3", "37", "38", "41"), "#,##0"),
    **dict.fromkeys(("4", "39", "40", "43"), "#,##0.00"),
    **dict.fromkeys(("5", "6", "42"), "$#,##0"),
    **dict.fromkeys(("7", "8", "44"), "$#,##0.00"),
    "1": "0",
    "2": "0.00",
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
    "46": "[h]:mm:ss",
    "48": "##0.0E+0",
}
_NOT_FORMAT_CODES = re.compile(r'"[^"]*"?|\[[^\]]*\]?|[\\_*].')
_FONT_SWITCHES = {"b": "bold", "i": "italic", "u": "underlined", "strike": "struck out"}


class CellStyle(NamedTuple):
    is_date: bool = False
    number_format: str = ""
    settings: frozenset[str] = frozenset()


def cell_styles(styles: Element) -> dict[str, CellStyle]:
    """Each style by its number."""
    codes = _BUILT_IN | {f.get("numFmtId", ""): f.get("formatCode", "") for f in styles.iterfind("numFmts/numFmt")}
    tables = {
        "fontId": [_font(font) for font in styles.iterfind("fonts/font")],
        "fillId": [_fill(fill) for fill in styles.iterfind("fills/fill")],
        "borderId": [_border(border) for border in styles.iterfind("borders/border")],
    }
    found = {}
    for index, style in enumerate(styles.iterfind("cellXfs/xf")):
        code = codes.get(style.get("numFmtId", ""), "")
        is_date = bool(re.search("[ymdhs]", _NOT_FORMAT_CODES.sub("", code).lower()))
        chosen = (table[int(style.get(key, 0)) :][:1] for key, table in tables.items())
        settings = frozenset(setting for entries in chosen for entry in entries for setting in entry)
        found[str(index)] = CellStyle(is_date, "" if is_date else _number_format(code), settings)
    return found


def _number_format(code: str) -> str:
    """Its digits, currency and percent sign: `[$£-809]#,##0.00;-#` is shown as £#,##0.00."""
    positive = re.sub(r"\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].", r"\1", code[:100]).partition(";")[0]
    return "" if positive.lower() in ("general", "@") else re.sub(r'["\\ ]', "", positive)


def _font(font: Element) -> list[str]:
    colour = font.find("color")
    is_black = attribute(colour, "rgb")[-6:] == "000000" or attribute(colour, "theme") == "1"
    is_plain = colour is None or is_black or attribute(colour, "auto") or attribute(colour, "indexed") in ("8", "64")
    return [name for tag, name in _FONT_SWITCHES.items() if is_on(font.find(tag))] + ["coloured"] * (not is_plain)


def _fill(fill: Element) -> list[str]:
    return ["filled"] * (attribute(fill.find("patternFill"), "patternType") not in ("", "none"))


def _border(border: Element) -> list[str]:
    return ["bordered"] * any(side.get("style", "none") != "none" for side in border)
