"""Word's symbols and equations as plain text."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from delegit.formats.office.package import attribute

_PRIVATE = 0xF000  # symbol fonts keep their characters from here on
_SYMBOL_FONT = dict(
    zip(
        b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\xa3\xa5\xac\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd6\xe5",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤∞←→°±≥×•÷≠≈√∑",
        strict=True,
    )
)
_OPERATORS = {"den": "/", "sup": "^", "sub": "_", "deg": "√", "lim": "_"}


def in_font(text: str, font: str) -> str:
    """What some characters look like: in the font Symbol an m is a μ."""
    if font.lower() != "symbol":
        return text
    codes = (ord(char) - _PRIVATE if 0 < ord(char) - _PRIVATE < 256 else ord(char) for char in text)
    return "".join(_SYMBOL_FONT.get(code) or chr(code) for code in codes)


def symbol(element: Element) -> str:
    try:
        code = int(attribute(element, "char")[:4], 16)
    except ValueError:
        return "\ufffd"
    font = attribute(element, "font")
    if font.lower().startswith(("symbol", "wingdings", "webdings")):
        code = _PRIVATE + code % 256
    return in_font(chr(code), font) if code >= ord(" ") and not 0xD800 <= code < 0xE000 else "\ufffd"


def equation(element: Element) -> str:
    """An equation on one line, as in `(a+b)/(c)` or `x^(2)`."""
    if element.tag == "t":
        return element.text or ""
    if element.tag == "del" or element.tag.endswith("Pr"):
        return ""
    parts = [equation(child) for child in element]
    inner = "".join(parts)
    if element.tag in ("nary", "acc"):
        return (attribute(element.find("*/chr"), "val") or ("∫" if element.tag == "nary" else "^")) + inner
    if element.tag == "d":
        opening, closing = (element.find(f"dPr/{side}Chr") for side in ("beg", "end"))
        inner = ",".join(filter(None, parts))
        return f"{'(' if opening is None else attribute(opening, 'val')}{inner}" + (
            ")" if closing is None else attribute(closing, "val")
        )
    if element.tag == "rad":
        return f"√({inner})"
    if element.tag in ("m", "mr", "eqArr"):
        return ("," if element.tag == "mr" else ";").join(filter(None, parts))
    if inner and (element.tag in _OPERATORS or element.tag == "num"):
        return f"{_OPERATORS.get(element.tag, '')}({inner})"
    return inner
