"""Faults in a Word or Excel file. Its text cannot be written back, so they are made in the XML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BytesIO
from random import Random
from zipfile import BadZipFile, ZipFile

from delegit.bench.faults import CONDITIONS, NUMBER, OPPOSITES, Edit, Kind, wrong_digit

_BODY = rb"<(?:\w+:)?(?:body|sheetData)\b"
_UNITS = r"(?s)<((?:\w+:)?(?:p|row))(?: [^>]*)?(?<!/)>.*?</\1>"
_TEXTS = r"<(?:\w+:)?t(?: [^>]*)?>([^<]+)"
_CELL_NUMBERS = r'<c(?![^>]* t="[^n])[^>]*><v>([^<]+)'


def damaged_packages(kind: Kind, data: bytes, rng: Random) -> Iterator[bytes]:
    """The file with one fault, for each place in a random order. The caller must see where each falls in the text."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
    except BadZipFile:  # the reader opens only the members that it needs
        return
    bodies = {name: xml.decode(errors="surrogateescape") for name, xml in members.items() if re.search(_BODY, xml)}
    places = [(name, edit) for name, xml in bodies.items() for edit in _edits(kind, xml)]
    rng.shuffle(places)
    for name, edit in places:
        with ZipFile(saved := BytesIO(), "w") as archive:
            for member in (members | {name: edit.applied(bodies[name]).encode(errors="surrogateescape")}).items():
                archive.writestr(*member)
        yield saved.getvalue()


def _edits(kind: Kind, xml: str) -> list[Edit]:
    if kind == "dropped unit":
        return [Edit(*found.span(), "") for found in re.finditer(_UNITS, xml)]
    texts = [found.span(1) for pattern in (_TEXTS, _CELL_NUMBERS) for found in re.finditer(pattern, xml)]
    regex = re.compile(NUMBER if kind == "wrong digit" else CONDITIONS["prose"])
    changed = wrong_digit if kind == "wrong digit" else OPPOSITES["prose"].__getitem__
    return [Edit(*found.span(), changed(found[0])) for span in texts for found in regex.finditer(xml, *span)]
