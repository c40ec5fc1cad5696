"""Bytes to text and back: encodings, byte order marks and line ends."""

from __future__ import annotations

import codecs
import re
from typing import Literal

from delegit.formats.limits import SAMPLE
from delegit.formats.model import Storage

_BOMS = {  # UTF-32 first, since its little-endian mark begins with UTF-16's
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
_BINARY_STARTS = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"PK\x03\x04", b"\x1f\x8b")
_CONTROLS = bytes([*range(1, 7), *range(14, 26), 127])
_ASCII = bytes(range(128))
_OTHER_SCRIPTS = [
    "cp1251",
    "koi8_r",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp874",
    "cp932",
    "euc_jp",
    "gb18030",
    "big5",
    "cp949",
]


def decode(data: bytes, like: Storage | None = None) -> tuple[str, Storage] | None:
    """The text, with LF line ends and no BOM, and how it was saved. None for a binary file.

    `like` is how another version of the file was saved: its legacy encoding is preferred to a guess.
    """
    if data.startswith(_BINARY_STARTS):
        return None
    marked = next((name for name, mark in _BOMS.items() if data.startswith(mark)), None)
    if marked:
        encoding, text = marked, data[len(_BOMS[marked]) :].decode(marked, "replace")
    elif b"\0" in data:
        encoding = _unmarked_utf16(data)
        text = data.decode(encoding, "replace") if encoding else "\0"
    else:
        encoding, text = _without_mark(data, like)
    if "\0" in text or _is_noise(text):
        return None
    text, newline = _with_line_feeds(text)
    return text, Storage(encoding, bool(marked), newline)


def encode(text: str, storage: Storage) -> bytes:
    """Save a text as `storage` describes; mixed line ends become LF.

    Raises UnicodeEncodeError where the encoding lacks one of its characters.
    """
    if storage.newline in ("\r\n", "\r"):
        text = text.replace("\n", storage.newline)
    return (_BOMS[storage.encoding] if storage.bom else b"") + text.encode(storage.encoding)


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


def _is_noise(text: str) -> bool:
    sample = text[:SAMPLE].encode()
    return len(sample) - len(sample.translate(None, _CONTROLS)) > 2 + len(sample) / 50


def _unmarked_utf16(data: bytes) -> str:
    """UTF-16 without a mark shows as a NUL beside most characters, always on the same side."""
    sample = data[:SAMPLE]
    for encoding, high, low in ("utf-16-le", sample[1::2], sample[::2]), ("utf-16-be", sample[::2], sample[1::2]):
        if len(data) % 2 == 0 and len(high) > 3 and high.count(0) > len(high) * 0.6 and 0 not in low:
            return encoding
    return ""


def _without_mark(data: bytes, like: Storage | None) -> tuple[str, str]:
    earlier = like.encoding if like and not like.encoding.startswith("utf") else None
    if earlier and data.isascii():
        return earlier, data.decode("ascii")
    try:
        return "utf-8", data.decode()
    except UnicodeDecodeError:
        pass
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    if len(text) - len(data) + len(data.translate(None, _ASCII)) > 4 * broken:
        return "utf-8", text  # a few broken bytes, as at a cut, must not garble all the rest
    encoding = earlier or _guess_legacy(data)
    try:
        return encoding, data.decode(encoding)
    except UnicodeDecodeError:
        return "latin-1", data.decode("latin-1")


def _guess_legacy(data: bytes) -> str:
    """Western text has its accented letters singly among ASCII ones; other scripts come in runs."""
    high = re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, high.start()) + 1 if high else 0
    sample = data[start : start + SAMPLE]
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample)))
    if in_runs * 3 < len(sample.translate(None, _ASCII)):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample.rpartition(b"\n")[0] or sample, cp_isolation=_OTHER_SCRIPTS).best()
    return best.encoding if best else "cp1252"
