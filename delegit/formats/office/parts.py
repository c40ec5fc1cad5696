"""Account for the parts of a package that hold no paragraphs or cells."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from delegit.formats.office.package import Package, targets
from delegit.formats.office.rendition import Feature

_PROPERTIES = ("title", "subject", "keywords", "description", "category")
# What programs write anew, or leave out, whenever they save; and what only serves a part that is compared.
_BOOKKEEPING = (
    r"\[content_types\]|\[trash\]/|\.rels$|^docprops/(?:app|core|thumbnail)|/theme/|/media/|/printersettings/"
    r"|/(?:calcchain|fonttable|websettings|styleswitheffects|numbering|people|metadata|vbadata)\d*\.xml$"
    r"|/comments(?:extended|ids|extensible)\.xml$|/persons/|\.vml$|/itemprops\d*\.xml$|/glossary/|/pivotcache/"
    r"|/charts/(?:style|colors)\d*\.xml$|/diagrams/(?!data)|/(?:header|footer)\d*\.xml$|/featurepropertybag/"
)
_KINDS = {  # a part's folder or name -> what people call it, and whether saving leaves its bytes alone
    "vbaprojectsignature": ("macro signature", True),
    "vbaproject": ("macros", True),
    "_xmlsignatures/": ("signature", True),
    "/embeddings/": ("embedded file", True),
    "/fonts/": ("embedded font", False),
    "/activex/": ("control", False),
    "/ctrlprops/": ("control", False),
    "/slicer": ("slicer", False),
    "/timeline": ("timeline", False),
    "/connections.": ("data connection", False),
    "/querytables/": ("query", False),
    "/model/": ("data model", False),
    "customui/": ("ribbon", True),
}


def other_parts(package: Package) -> Iterator[Feature]:
    """The file's properties, and every part that its reader left alone. Call it last."""
    relations = package.relations("")
    for part in filter(package.has, targets(relations, "core-properties")):
        for each in package.root(part):
            if each.tag in _PROPERTIES and each.text:
                words = re.sub("[;,]", " ", each.text) if each.tag == "keywords" else each.text
                yield Feature("property", each.tag, " ".join(words.split()))
    for part in filter(package.has, targets(relations, "custom-properties")):
        yield from (Feature("property", p.get("name"), "".join(p.itertext()).strip()) for p in package.root(part))
    for part in package.unused():
        name = part.lower()
        if re.search(_BOOKKEEPING, name):
            continue
        if name.startswith("customxml/") and name.endswith(".xml"):
            yield from _custom_data(package, part)
        elif known := next((kind for place, kind in _KINDS.items() if place in name), None):
            yield Feature(known[0], None, package.checksum(part) if known[1] else "")
        else:
            yield Feature("part", posixpath.basename(part), package.checksum(part))


def _custom_data(package: Package, part: str) -> Iterator[Feature]:
    """Bibliographies, form data and queries. Word adds empty ones of its own accord."""
    from zlib import crc32

    root = package.root(part)
    if words := " ".join(root.itertext()).split():
        yield Feature("custom data", root.tag, f"x{crc32(' '.join(words).encode()):08x}")
