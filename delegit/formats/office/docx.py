"""Read a Word file as sections, paragraphs and tables, followed by all else that it holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from delegit.formats.model import Parsed, Role, Unit
from delegit.formats.office.package import Package, attribute, is_on, targets
from delegit.formats.office.parts import other_parts
from delegit.formats.office.rendition import Feature, Piece, Rendition, flattened, group, one_line
from delegit.formats.office.word_styles import Styles
from delegit.formats.office.word_text import Part, outermost

_MAX_SPAN = 63  # columns that a Word table can have
_NOTES = {"footnote": Role.RECORD, "endnote": Role.RECORD, "comment": Role.COMMENT}


def read(data: bytes) -> tuple[str, Parsed]:
    """The text of a Word file and its units. Raises Unreadable for a broken or oversized archive."""
    return _Document(Package(data)).read()


class _Document:
    def __init__(self, package: Package) -> None:
        self.package, self.rendition = package, Rendition()
        main = package.main_part()
        self.relations = package.relations(main)
        self.styles = Styles(package, targets(self.relations, "styles"), targets(self.relations, "numbering"))
        self.body = Part(package, main, self.styles)

    def read(self) -> tuple[str, Parsed]:
        units = self._sections()
        asides = {f"page {kind}": self._margin(kind) for kind in ("header", "footer")}
        referred = self.body.notes
        asides |= {f"{kind}s": self._notes(kind, referred) for kind in _NOTES}
        units += [group("section", name, lines) for name, lines in asides.items() if lines]
        units += self.rendition.features([*self.styles.features(), *self._settings(), *other_parts(self.package)])
        return self.rendition.finish(units)

    def _parts(self, relation: str) -> list[Part]:
        return [Part(self.package, name, self.styles) for name in targets(self.relations, relation)]

    def _margin(self, kind: str) -> list[Unit]:
        """Programs number the headers of a file as they like, and may write the same one several times."""
        distinct = {}
        for part in self._parts(kind):
            paragraphs = [pieces for block in outermost(part.root, "p") if flattened(pieces := part.read(block)[0])]
            distinct[tuple(map(flattened, paragraphs))] = paragraphs
        return [
            self.rendition.paragraph("paragraph", Role.RECORD, p) for key in sorted(distinct) for p in distinct[key]
        ]

    def _notes(self, kind: str, referred: list[tuple[str, str]]) -> list[Unit]:
        """In the order of their anchors. Word shows none that has lost its anchor."""
        units = []
        for part in self._parts(f"{kind}s"):
            notes = {attribute(note, "id"): note for note in part.root}
            for key in dict.fromkeys(key for of, key in referred if of == kind and key in notes):
                paragraphs = (part.read(block)[0] for block in outermost(notes[key], "p"))
                units += [self.rendition.paragraph(kind, _NOTES[kind], p) for p in paragraphs if flattened(p)]
            referred += part.notes
        return units

    def _settings(self) -> Iterator[Feature]:
        for part in filter(self.package.has, targets(self.relations, "settings")):
            settings = self.package.root(part)
            if is_on(settings.find("trackRevisions")):
                yield Feature("setting", "track changes")
            if attribute(settings.find("documentProtection"), "enforcement") in ("1", "true", "on"):
                yield Feature("setting", "protection")
        if any(attribute(size, "orient") == "landscape" for size in self.body.root.iter("pgSz")):
            yield Feature("setting", "landscape pages")

    def _sections(self) -> list[Unit]:
        units: list[Unit] = []
        open_sections: list[tuple[int, str, list[Unit]]] = [(0, "", units)]

        def close_down_to(level: int) -> None:
            while open_sections[-1][0] >= level:
                _, name, children = open_sections.pop()
                open_sections[-1][2].append(group("section", name, children))

        for block in outermost(self.body.root, "p", "tbl"):
            if block.tag == "tbl":
                open_sections[-1][2].extend(self._table(block))
                continue
            pieces, formatting = self.body.read(block)
            if flattened(pieces):
                title = _words(pieces)
                if level := title and self.styles.level(block):
                    close_down_to(level)
                    open_sections.append((level, title, []))
                kind = "heading" if level else "paragraph"
                pieces += _listed("formatting", formatting)
                open_sections[-1][2].append(self.rendition.paragraph(kind, Role.RECORD, pieces))
        close_down_to(1)
        return units

    def _table(self, table: Element) -> list[Unit]:
        """The first row names the columns if all its cells hold words. Formatting is listed for the whole table."""
        formatting: set[str] = set()
        rows = [cells for row in outermost(table, "tr") if any(cells := self._cells(row, formatting))]
        if not rows:
            return []
        has_header = len(rows) > 1 and all(any(letter.isalpha() for letter in cell) for cell in rows[0])
        shared = self.rendition.table(rows[0] if has_header else ())
        units = [self.rendition.row(shared, cells, header=has_header and not i) for i, cells in enumerate(rows)]
        formatting -= self.styles.anywhere_in(attribute(table.find("tblPr/tblStyle"), "val"))
        return [group("table", None, units), *self.rendition.features(_listed("table formatting", formatting))]

    def _cells(self, row: Element, formatting: set[str]) -> list[str]:
        cells = [""] * _columns(row.find("trPr/gridBefore"))
        for cell in outermost(row, "tc"):
            paragraphs = [self.body.read(block) for block in outermost(cell, "p")]
            formatting.update(setting for _, settings in paragraphs for setting in settings)
            cells.append(" ".join(filter(None, (flattened(pieces) for pieces, _ in paragraphs))))
            cells += [""] * (_columns(cell.find("tcPr/gridSpan")) - 1)
        return cells


def _listed(kind: str, settings: set[str]) -> list[Feature]:
    return [Feature(kind, None, ", ".join(sorted(settings)))] if settings else []


def _columns(count: Element | None) -> int:
    written = attribute(count, "val")
    return min(int(written), _MAX_SPAN) if re.fullmatch("[0-9]{1,3}", written) else 0


def _words(pieces: Sequence[Piece]) -> str:
    return one_line("".join(piece for piece in pieces if isinstance(piece, str)))
