"""How Word text looks once its styles are applied. Programs move a setting between a style and the text at will."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from delegit.formats.office.package import Package, attribute, is_on
from delegit.formats.office.rendition import Feature

Look = dict[str, str]
"""Settings by their everyday names. An empty value turns one off, and ON is the value of a switch."""

ON = "on"
_SWITCHES = {
    "b": "bold",
    "i": "italic",
    "u": "underlined",
    "caps": "capitals",
    "smallCaps": "small capitals",
    "strike": "struck out",
    "vanish": "hidden",
}
_VALUES = {"color": "colour", "highlight": "highlight", "vertAlign": "position", "jc": "aligned"}
_PLAIN = ("auto", "000000", "none", "baseline", "left", "start", "ffffff fill")
_TYPEFACE = ("font", "Asian font", "size")  # a program fills these in where a file is silent, so each is a unit
_SAME = {"end": "right", "both": "justified"}
_HEADING = re.compile(r"heading ?([1-9])", re.IGNORECASE)
_DEEPEST = 20  # styles based on one another


class Styles:
    def __init__(self, package: Package, parts: list[str], numbering: list[str]) -> None:
        roots = [package.root(part) for part in parts]
        self._styles = {attribute(style, "styleId"): style for root in roots for style in root.iter("style")}
        self._defaults: Look = {}
        for settings in (each for root in roots for each in root.iterfind("docDefaults/*/*")):
            self._defaults |= own_look(settings)
        usual = (key for key, s in self._styles.items() if attribute(s, "type") == "paragraph" and _is_usual(s))
        self._usual = next(usual, "")
        self._bullets = {key for part in numbering if package.has(part) for key in _bulleted(package.root(part))}
        self._looks: dict[str, Look] = {}
        self._used: set[str] = set()

    def of_paragraph(self, paragraph: Element) -> str:
        """The id of a paragraph's style."""
        key = attribute(paragraph.find("pPr/pStyle"), "val")
        return key if key in self._styles else self._usual

    def name(self, key: str) -> str:
        """Empty for the usual style. Ids are translated; the names of built-in styles are not."""
        style = self._styles.get(key)
        return "" if style is None or key == self._usual else attribute(style.find("name"), "val").lower()

    def look(self, key: str) -> Look:
        """What a style sets, itself or through those that it is based on."""
        if key not in self._looks:
            self._looks[key] = {}
            for style in reversed(self._lineage(key)):
                self._looks[key] |= own_look(style.find("pPr")) | own_look(style.find("rPr"))
        return self._looks[key]

    def base(self, key: str) -> Look:
        """How a paragraph of a style looks with no settings of its own."""
        return self._defaults | self.look(key)

    def anywhere_in(self, key: str) -> set[str]:
        """What a table's style sets for any of its cells."""
        holders = (each for style in self._lineage(key) for each in style.iter() if each.tag in ("pPr", "rPr"))
        return {setting for each in holders for setting in described(own_look(each), {})}

    def list_kind(self, look: Look) -> str:
        return "" if not look.get("list") else "bullets" if look["list"] in self._bullets else "numbers"

    def level(self, paragraph: Element) -> int | None:
        """Its level, if it is a heading."""
        for holder in (paragraph, *self._lineage(self.of_paragraph(paragraph))):
            if built_in := _HEADING.fullmatch(attribute(holder.find("name"), "val")):
                return int(built_in[1])
            if level := attribute(holder.find("pPr/outlineLvl"), "val"):
                return int(level) + 1 if re.fullmatch("[0-8]", level) else None
        return None

    def use(self, key: str) -> None:
        self._used.add(key)

    def features(self) -> Iterator[Feature]:
        """The settings of each paragraph style in use."""
        for key in self._used:
            look, name = self.base(key), self.name(key) or "normal"
            yield from (Feature("style", f"{name}, {part}", look[part]) for part in _TYPEFACE if look.get(part))
            settings = described({k: v for k, v in look.items() if k not in ("list", *_TYPEFACE)}, {})
            if key in self._styles:
                yield Feature("style", name, ", ".join(settings))

    def _lineage(self, key: str) -> list[Element]:
        found: list[Element] = []
        while key in self._styles and len(found) < _DEEPEST:
            found.append(self._styles[key])
            key = attribute(found[-1].find("basedOn"), "val")
        return found


def own_look(settings: Element | None) -> Look:
    """What the properties of one run or paragraph set."""
    look = {}
    for setting in settings if settings is not None else ():
        tag, value = setting.tag, attribute(setting, "val").lower()
        if tag in _SWITCHES:
            look[_SWITCHES[tag]] = ON if is_on(setting) else ""
        elif tag in _VALUES:
            look[_VALUES[tag]] = "" if value in _PLAIN else _SAME.get(value, value)
        elif tag == "sz" and value.isdecimal():
            look["size"] = f"{int(value[:4]) / 2:g}"
        elif tag == "rFonts":
            for script, name in ("ascii", "font"), ("eastAsia", "Asian font"):
                if font := attribute(setting, f"{script}Theme")[:5] or attribute(setting, script):
                    look[name] = font.partition(";")[0]
        elif tag == "ind":
            for sides, name in (("left", "start"), "indented"), (("firstLine", "hanging"), "first line indented"):
                if widths := [width for side in sides if (width := attribute(setting, side))]:
                    look[name] = ON if any(width != "0" for width in widths) else ""
        elif tag == "numPr" and (number := attribute(setting.find("numId"), "val")):
            look["list"] = "" if number == "0" else number
    return look


def described(look: Look, base: Look) -> list[str]:
    """The settings in which one look differs from another."""
    differing = ((name, value) for name, value in sorted(look.items()) if value != base.get(name, ""))
    return [name if value == ON else f"{name} {value}" if value else f"not {name}" for name, value in differing]


def _is_usual(style: Element) -> bool:
    return attribute(style, "default") in ("1", "true") or attribute(style.find("name"), "val").lower() == "normal"


def _bulleted(numbering: Element) -> Iterator[str]:
    """The ids of the lists whose first level has bullets."""
    kinds = {
        attribute(a, "abstractNumId"): attribute(a.find("lvl/numFmt"), "val") for a in numbering.iter("abstractNum")
    }
    for each in numbering.iter("num"):
        if kinds.get(attribute(each.find("abstractNumId"), "val")) == "bullet":
            yield attribute(each, "numId")
