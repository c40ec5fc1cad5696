"""From a file's name and bytes to a Document."""

from __future__ import annotations

from collections.abc import Collection
from importlib import import_module
from typing import Any

from delegit.formats import choose, limits, recent
from delegit.formats.catalog import GENERIC, Format, formats
from delegit.formats.marks import with_indentation
from delegit.formats.model import Document, Parsed, Role, Storage, Unit, Unreadable
from delegit.formats.numbers import keep_versions
from delegit.formats.storage import decode

READER_FAULT = "a fault in the reader"  # begins the reason for a fallback that is a bug in delegit

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_DECLARED = Format("records", "data", False, "records.reader:read_declared", takes="text and name")


def format_names() -> Collection[str]:
    """The names that a path can be mapped to."""
    return formats().keys()


def read(
    path: str, data: bytes, *, format: str | None = None, record: str | None = None, like: Document | None = None
) -> Document | None:
    """Read one version of a file; None for an opaque binary or an LFS pointer. No bytes make it raise.

    `format` is one of `format_names()` and `record` a regular expression that matches each record. `like` is the
    base version: whatever has to be guessed is guessed as it was there, so that both are cut the same way.
    """
    try:
        return read_within_limits(path, data, format=format, record=record, like=like)
    except Unreadable:
        return None


def read_within_limits(
    path: str,
    data: bytes,
    *,
    format: str | None = None,
    record: str | None = None,
    like: Document | None = None,
    saved_like: Storage | None = None,
) -> Document | None:
    """Like `read`, but raises Unreadable for an archive past a limit, where no simpler reader can stand in.

    `saved_like` is how the files beside it were saved, for one with no base version.
    """
    if data.startswith(_LFS_POINTER):
        return None
    named = _DECLARED if record else formats()[format] if format and format != "generic" else choose.by_name(path)
    if named and named.takes == "bytes":
        return _extract(path, named, data)
    decoded = decode(data, like.storage if like else saved_like)
    if decoded is None:
        return None
    text, storage = decoded
    if like and (like.extracted or not like.text or like.text.isspace()):
        like = None
    entry = named or _inherited(path, like) or choose.by_content(text)
    if format == "generic":
        entry = GENERIC._replace(family=entry.family, ordered=entry.ordered)
    base = like.text if like and like.format == entry.name else None
    try:
        parsed, fallback = _parse(entry, text, base, record), None
    except Unreadable as failure:
        errors = () if failure.error_at is None else (failure.error_at,)
        parsed, fallback = _generic(entry, text, base)._replace(errors=errors), str(failure)
    document = _document(path, entry, text, parsed, storage)
    document.fallback = fallback
    return document


def _inherited(path: str, like: Document | None) -> Format | None:
    """The base's format, where that was guessed from its content as this one would be."""
    if like is None or like.format not in formats() or (like.path != path and choose.by_name(like.path)):
        return None
    return formats()[like.format]._replace(family=like.family, ordered=like.ordered)


def _parse(entry: Format, text: str, base: str | None, record: str | None) -> Parsed:
    if len(text) > limits.MAX_CHARACTERS:
        raise Unreadable(f"more than {limits.MAX_CHARACTERS:,} characters")
    if text.count("\n") > limits.MAX_UNITS:
        raise Unreadable(f"more than {limits.MAX_UNITS:,} lines")
    if entry.line_based and limits.has_long_line(text):
        raise Unreadable(f"a line of more than {limits.MAX_LINE:,} characters")
    if not entry.reader:
        return _generic(entry, text, base)
    reader, second = _reader(entry), base if entry.takes == "text and base" else record or entry.name
    try:
        if entry.takes == "text":
            parsed = recent.parsed((text, entry.reader, None), lambda: reader(text))
        else:
            parsed = recent.parsed((text, entry.reader, second), lambda: reader(text, second))
    except (ArithmeticError, LookupError, RecursionError, ValueError) as fault:
        raise Unreadable(f"{READER_FAULT}: {fault!r:.80}") from fault
    return parsed


def _generic(entry: Format, text: str, base: str | None) -> Parsed:
    from delegit.formats import generic

    parsed = generic.read(text, entry.family, base)
    if entry.name in ("yaml", "python"):
        return parsed._replace(content=with_indentation(parsed.content or text))
    return parsed


def _extract(path: str, entry: Format, data: bytes) -> Document | None:
    try:
        text, parsed = _reader(entry)(data)
    except Unreadable as failure:
        if failure.error_at is None:
            raise
        return None
    document = _document(path, entry, text, parsed, Storage())
    document.extracted = True
    return document


def _reader(entry: Format) -> Any:
    module, _, function = entry.reader.partition(":")
    return getattr(import_module(f"delegit.formats.{module}"), function)


def _document(path: str, entry: Format, text: str, parsed: Parsed, storage: Storage) -> Document:
    root = Unit("file", Role.GROUP, 0, len(text), None, parsed.units)
    content = text if parsed.content is None else parsed.content
    facts = parsed.errors, parsed.literals, parsed.decimal_comma, parsed.meanings
    document = Document(path, entry.name, entry.family, entry.ordered, text, content, root, storage, *facts)
    keep_versions(document)
    return document
