"""Open the zip archive of XML parts that a Word or Excel file is, within limits."""

from __future__ import annotations

import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from delegit.formats.model import Unreadable

MAX_EXPANDED = 100_000_000  # bytes of XML read from one archive
MAX_ELEMENTS = 1_000_000  # held in memory at once
MAX_DEPTH = 100

_CHUNK = 1 << 18
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, LookupError, OverflowError)


class Relation(NamedTuple):
    """A link from one part to another, or to the outside."""

    kind: str  # "styles", "header", "hyperlink"
    target: str  # a part's name, or an address


class Package:
    """The parts of one file. Tags lose their namespace, which differs between editions of the standard."""

    def __init__(self, data: bytes) -> None:
        with _reading("the archive"):
            self._archive = ZipFile(BytesIO(data))
        self._parts = {info.filename.lower(): info for info in self._archive.infolist()}
        self._allowance = MAX_EXPANDED
        self._used: set[str] = set()

    def has(self, part: str) -> bool:
        return part.lower() in self._parts

    def unused(self) -> list[str]:
        """The parts that have been neither read nor summed so far."""
        return sorted(i.filename for name, i in self._parts.items() if name not in self._used and not i.is_dir())

    def main_part(self) -> str:
        for part in targets(self.relations(""), "officeDocument"):
            return part
        raise Unreadable("the archive holds no document", error_at=0)

    def relations(self, part: str) -> dict[str, Relation]:
        """What a part links to, by the link's id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for link in self.each(listing, "Relationship") if listing.lower() in self._parts else ():
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            found[link.get("Id", "")] = Relation(link.get("Type", "").rpartition("/")[2], target)
        return found

    def checksum(self, part: str) -> str:
        """Tells parts apart without expanding them."""
        self._used.add(part.lower())
        info = self._parts.get(part.lower())
        return f"x{info.CRC:08x}" if info else "missing"

    def root(self, part: str) -> Element:
        """A whole part."""
        (root,) = self._complete(part, ())
        return root

    def each(self, part: str, *tags: str) -> Iterator[Element]:
        """The elements of a part that have one of some tags. Each is emptied when the next is asked for."""
        for element in self._complete(part, tags):
            yield element
            element.clear()

    def _complete(self, part: str, tags: tuple[str, ...]) -> Iterator[Element]:
        """The elements with a tag, or else the root, as their ends are reached."""
        depth = held = 0
        held_outside = []
        for event, element in self._events(part):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                depth += 1
                held += 1
                if depth > MAX_DEPTH or held > MAX_ELEMENTS:
                    raise Unreadable(f"{part} nests more than {MAX_DEPTH} deep or has over {MAX_ELEMENTS:,} elements")
                if element.tag in tags:
                    held_outside.append(held)
                continue
            depth -= 1
            if element.tag in tags:
                held = held_outside.pop()
                yield element
            elif not tags and not depth:
                yield element

    def _events(self, part: str) -> Iterator[tuple[str, Element]]:
        info = self._parts.get(part.lower())
        if info is None or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Unreadable(f"{part} is missing or oddly compressed", error_at=0)
        self._used.add(part.lower())
        self._allowance -= info.file_size  # zipfile yields no more than the size declared
        if self._allowance < 0:
            raise Unreadable(f"the archive expands to more than {MAX_EXPANDED // 1_000_000} MB")
        with _reading(part), self._archive.open(info) as stream:
            xml = stream.read(info.file_size + 1)
            _refuse_doctype(xml)
            parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
            for at in range(0, len(xml), _CHUNK):
                parser.feed(xml[at : at + _CHUNK])
                yield from parser.read_events()  # type: ignore[misc]
            parser.close()
            yield from parser.read_events()  # type: ignore[misc]


def targets(relations: dict[str, Relation], kind: str) -> list[str]:
    return [relation.target for relation in relations.values() if relation.kind == kind]


def attribute(element: Element | None, name: str) -> str:
    """An attribute in any namespace; empty where it, or the element, is absent."""
    for key, value in element.items() if element is not None else ():
        if key.rpartition("}")[2] == name:
            return value
    return ""


def is_on(element: Element | None) -> bool:
    """Whether a switch such as `<b/>` is there, and not turned off by its value."""
    return element is not None and attribute(element, "val") not in ("0", "false", "off", "none")


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, ParseError, expat.ExpatError) as error:
        raise Unreadable(f"{what} is damaged or encrypted", error_at=0) from error


def _refuse_doctype(xml: bytes) -> None:
    """Entities can only be declared in a document type, which must come before the first element."""

    def refuse(*_: object) -> None:
        raise Unreadable("a part declares a document type, whose entities are never expanded")

    def stop(*_: object) -> None:
        raise StopIteration

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = stop
    with suppress(StopIteration):
        parser.Parse(xml, True)
