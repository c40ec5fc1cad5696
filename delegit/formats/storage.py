"""Bytes to text and back: encodings, byte order marks and line ends."""

from __future__ import annotations

import codecs
import re
from typing import Literal

from delegit.formats.limits import SAMPLE
from delegit.formats.model import Storage

NUL = "␀"  # stands for a NUL in a text, where the real one is the readers' filler

_BOMS = {  # UTF-32 first, since its little-endian mark begins with UTF-16's
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
_UNICODE = ("utf-8", "utf-16-le", "utf-16-be")
_EAST_ASIAN = ("cp932", "cp949", "euc_jp", "gb18030", "big5")
_CODE_PAGES = (*(f"cp{page}" for page in (874, *range(1250, 1258))), "iso8859-1", "iso8859-2", "koi8-r", *_EAST_ASIAN)
_CONTROLS = bytes((*range(0x07), *range(0x0E, 0x1A), 0x7F))  # that no plain text has
_STRAY_NULS = 0.1  # of a text's characters. UTF-16 without a mark has five times as many
_LINE_END = re.compile(r"(\r\n|\r|\n)")


def decode(data: bytes, like: Storage | None = None) -> tuple[str, Storage] | None:
    """The text, with LF line ends and no BOM, and how it was saved. None for a binary file.

    `like` is how another version of the file was saved, so that both are read in the same code page.
    """
    marked = next((name for name, mark in _BOMS.items() if data.startswith(mark)), None)
    encoding = marked or _encoding(data, like.encoding if like and not like.encoding.startswith("utf") else None)
    if encoding is None:
        return None
    text = as_stored(data, Storage(encoding, bool(marked)))
    if encoding in _EAST_ASIAN:
        text = "\n".join(_line(line, encoding) for line in data.split(b"\n"))
    if (nuls := text.count("\0")) > len(text) * _STRAY_NULS:
        return None
    text, newline = _with_line_feeds(text.replace("\0", NUL))
    return text, Storage(encoding, bool(marked), newline, nuls > 0)


def _encoding(data: bytes, code_page: str | None) -> str | None:
    """What chardet says. UTF-8 text is not put to it, since importing it takes longer than judging a commit."""
    if data.count(0) <= len(data) * _STRAY_NULS:
        data = data.replace(b"\0", b" ")
    opening = data[:SAMPLE]
    if not opening.startswith(b"%PDF-") and opening.translate(None, _CONTROLS) == opening:
        if data.isascii():
            return code_page or "utf-8"
        if _is_utf8(data):
            return "utf-8"
        data = b"\n".join(line for line in data.split(b"\n") if not line.isascii())  # the others tell nothing
    import chardet

    found = chardet.detect(
        data,
        prefer_superset=True,
        include_encodings=(*_UNICODE, *([code_page] if code_page else _CODE_PAGES)),
        no_match_encoding=code_page or "cp1252",
    )["encoding"]
    return found and codecs.lookup(found).name


def _is_utf8(data: bytes) -> bool:
    """A few broken bytes, as at a cut, must not garble all the rest, nor have an edit saved in a code page."""
    text = data.decode(errors="ignore")
    broken = len(data) - len(text.encode())
    return not broken or len(text) - len(text.encode("ascii", "ignore")) > 3 * broken


def _line(line: bytes, encoding: str) -> str:
    """UTF-8 that was put into an East Asian file can decode without an error, as nonsense. It is shown as garbled."""
    is_stray = re.fullmatch(rb"[\0-\x7f]*+(?>(?:(?>(?:[\xe3-\xef][\x80-\xbf]{2}){2,})[\0-\x7f]*+)+)", line)
    return "\ufffd" + line.decode(errors="replace") if is_stray else line.decode(encoding, "replace")


def as_stored(data: bytes, storage: Storage) -> str:
    """The text with its own line ends."""
    return data.decode(storage.encoding, "replace")[int(storage.bom) :]


def encode(text: str, storage: Storage) -> bytes:
    """Save a text as `storage` describes; mixed line ends become LF.

    Raises UnicodeEncodeError where the encoding lacks one of its characters.
    """
    if storage.newline in ("\r\n", "\r"):
        text = text.replace("\n", storage.newline)
    if storage.has_nul:
        text = text.replace(NUL, "\0")
    return (_BOMS[storage.encoding] if storage.bom else b"") + text.encode(storage.encoding)


def with_line_ends_of(stored: str, text: str, *, keeps_returns: bool = False) -> str:
    """Give a text with LF line ends those of an earlier one.

    Lines that stay, or are changed in place, keep their own ends, and a new line ends like the one above it.
    `keeps_returns` says that a CR alone is a character of the text, as it is in what `decode` gives for most files.
    """
    from rapidfuzz.distance import Levenshtein

    pieces = re.split(r"((?<!\r)\r*\n)", stored) if keeps_returns else _LINE_END.split(stored)
    old, old_ends, new = pieces[::2], pieces[1::2], text.split("\n")
    if len(set(old_ends)) <= 1:
        return (old_ends or ["\n"])[0].join(new)
    ends: list[str] = []
    for run in Levenshtein.opcodes(old, new):
        for offset, line in enumerate(new[run.dest_start : run.dest_end]):
            source = run.src_start - 1 if run.tag == "insert" else run.src_start + offset
            end = old_ends[max(0, min(source, len(old_ends) - 1))]
            ends.append("\r" if ends[-1:] == ["\r"] and line + end == "\n" else end)  # or the two would be one CRLF
    return "".join(line + end for line, end in zip(new, [*ends[:-1], ""], strict=True))


def _with_line_feeds(text: str) -> tuple[str, Literal["\n", "\r\n", "\r", "mixed", ""]]:
    """A stray CR ends no line, so that lines are numbered as git numbers them."""
    returns, feeds = text.count("\r"), text.count("\n")
    if not returns:
        return text, "\n" if feeds else ""
    if returns > 10 * feeds:
        return text.replace("\r\n", "\n").replace("\r", "\n"), "mixed" if feeds else "\r"
    if "\r\r\n" in text:
        return re.sub(r"(?<!\r)\r++\n", "\n", text), "mixed"
    pairs = text.count("\r\n")
    return text.replace("\r\n", "\n"), "\r\n" if pairs == feeds else "mixed" if pairs else "\n"
