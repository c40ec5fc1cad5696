"""The text is there, and its characters were spoilt."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from delegit.diff.changes import Change, Kind
from delegit.diff.lines import Line
from delegit.diff.nodes import clip
from delegit.diff.patch import Patch
from delegit.formats.model import Storage
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, error_if, unproven
from delegit.tuning import TUNING

_LINE_ENDS = {"\n": "LF", "\r\n": "CRLF", "\r": "CR", "mixed": "mixed"}
_STRAYS = 0.3  # the share of lines up to which a kind of line end is a stray one
_CONTINUATION = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_GARBLED = rf"\ufffd|[ÂÃÄÅÐÑ][{_CONTINUATION}]|[à-ï][{_CONTINUATION}]{{2}}|ðŸ|[\x80-\x9f]"
_PLAIN = str.maketrans("‘’“”„‚–—‑…\xa0", "''\"\"\"'---. ")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"})
_ESCAPE = r"\\u[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}|&amp;#?\w+;|&#x?\w{1,6};|&[a-zA-Z]{2,8};|\\[nt\"'\\]"
_MASK = r"(?i)\*{3,}|•{3,}|x{5,}|\bredacted\b|\bmasked\b|<hidden>|\byour[_ -][\w -]{0,20}(?:key|token|secret|here)\b"


def _source(step: Comparison, file: Touched) -> Storage | None:
    """How the file was saved before; for a new file, how the one that its content came from was."""
    if file.before is not None:
        return file.before.storage
    source = step.sources.get(file.name)
    return source.storage if source and file.after and source.format == file.after.format else None


def encoding(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """The file was saved in another encoding, or its BOM came or went."""
    assert file.after is not None
    was, now = _source(step, file), file.after.storage
    is_plain = was is not None and was.encoding == now.encoding == "utf-8" and not (was.bom or now.bom)
    if was is None or is_plain or not file.after.text or step.instruction.asks_for("encoding", file.name):
        return
    is_same = was.encoding == now.encoding or (file.after.text.isascii() and not was.encoding.startswith("utf"))
    if not is_same:
        spoilt = [c for c in unproven(step, file, rulings) if not (c.old_text + c.new_text).isascii()]
        yield Sign(
            "encoding", f"the encoding changed from {was.encoding} to {now.encoding}", changes=spoilt, patches=()
        )
    elif line := _in_utf8(step, file):
        message = f"a line was written in UTF-8, and the file is in {now.encoding}"
        yield Sign("encoding", message, line.span[0], patches=())
    elif was.bom != now.bom and file.before is not None:
        yield Sign("encoding", f"the byte order mark was {'added' if now.bom else 'removed'}", at=0)


def _in_utf8(step: Comparison, file: Touched) -> Line | None:
    """A new line of a file in another encoding whose bytes are valid UTF-8, which they hardly are by chance."""
    assert file.after is not None
    encoding = file.after.storage.encoding
    for line in step.new_lines(file)[:500] if not encoding.startswith("utf") else ():
        with suppress(UnicodeError):
            if sum(not char.isascii() for char in line.text.encode(encoding).decode()) > 1:
                return line
    return None


def garbled(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """`é` became `Ã©`, `�` or `?`. New code may quote such characters on purpose."""
    doc = file.after
    assert doc is not None
    changes = step.by_path.get(file.name, [])
    spoilt = [c for c in changes if c.kind is Kind.EDITED and not c.old_text.isascii() and _is_blanked(c)]
    may_be = not doc.text.isascii() and re.search("[\x80-ð\ufffd]", doc.text)  # how every mark starts
    marks = list(re.finditer(_GARBLED, doc.text)) if may_be else []
    known = {m for root in step.alignment.old_roots for m in re.findall(_GARBLED, root.doc.text)} if marks else set()
    if starts := [mark.start() for mark in marks if mark[0] not in known]:
        hit = [
            c
            for c in changes
            if c.after and bisect_left(starts, c.new_span[0] - 2) < bisect_left(starts, c.new_span[1] + 1)
        ]
        is_new_text = bool(hit) and all(change.kind is Kind.ADDED or len(change.fresh) > 3 for change in hit)
        is_quoted = is_new_text and (
            doc.family == "code" or step.instruction.asks_for("encoding", file.name) or not _source(step, file)
        )
        spoilt += [change for change in hit if change.before]
        message = f"garbled characters: {clip(doc.text[max(0, starts[0] - 20) : starts[0] + 20], 50)}"
        yield Sign("encoding", message, starts[0], spoilt, severity=error_if(not is_quoted))
    elif spoilt:
        yield Sign("encoding", f"garbled characters: {spoilt[0].describe()}", changes=spoilt)


def _is_blanked(change: Change) -> bool:
    old, new = change.old_text, change.new_text
    return "?" in new and re.sub(r"[^\x00-\x7f]+", "?", old) == re.sub(r"\?+", "?", new)


def line_ends(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """Every line changed, and none looks it. Mending a few stray line ends is no damage."""
    assert file.after is not None and file.new is not None
    was, now = _source(step, file), file.after.storage.newline
    if was is None or not was.newline or not now or was.newline == now != "mixed":
        return
    if step.instruction.asks_for("line-ends", file.name):
        return
    if was.newline == "mixed":
        origin = file if file.before else step.file_at(step.sources[file.name].path)
        assert origin.old is not None
        if abs(_returns(origin.old.data) - _returns(file.new.data)) < _STRAYS:
            return
    is_stray = now == "mixed" and abs(_returns(file.new.data) - (was.newline == "\r\n")) < _STRAYS
    message = f"the line ends changed from {_LINE_ENDS[was.newline]} to {_LINE_ENDS[now]}"
    yield Sign("line-ends", message, severity=error_if(not is_stray))


def _returns(data: bytes) -> float:
    """Carriage returns to a line."""
    return data.count(b"\r") / (data.count(b"\n") or 1)


def quotes_and_escapes(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """Curly quotes were flattened, or characters were escaped or unescaped, in text that is otherwise the same."""
    if step.instruction.asks_for("escapes", file.name):
        return
    changes = [c for c in step.by_path.get(file.name, ()) if c.kind is Kind.EDITED and not rulings[c].is_proof]
    rewritten = dict.fromkeys(change for change in changes if _is_respelt(change))
    reworded = {change.site for change in changes if change not in rewritten and not rulings[change].is_fault}
    if alone := [change for change in rewritten if change.site not in reworded]:
        is_polish = all(change.old_text.isascii() and not change.new_text.isascii() for change in rewritten)
        is_incidental = len(reworded) > max(len(alone), TUNING.slips) and file.after and file.after.family != "data"
        message = f"quotes or escapes were rewritten: {alone[0].describe()}"
        yield Sign("escapes", message, changes=list(rewritten), severity=error_if(not is_polish and not is_incidental))
    elif file.before and file.after and not rewritten:
        yield from _respelt_lines(step, file, rulings)


def escaped_newlines(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """Lines were joined by the two characters `\\n`, as in a string."""
    if file.before and file.after and not step.instruction.asks_for("escapes", file.name):
        old, new = file.before.text, file.after.text
        joined = min(new.count("\\n") - old.count("\\n"), old.count("\n") - new.count("\n"))
        if joined >= max(3, old.count("\n") / 2):
            message = f"{joined} line ends were written as \\n"
            yield Sign("escapes", message, new.find("\\n"), unproven(step, file, rulings), patches=())


def _is_respelt(change: Change) -> bool:
    if not change.old and change.new_text == "\\" and change.doc.family == "prose":
        return change.doc.format == "markdown"
    if not change.old or not change.new or change.is_fact:
        return False
    old, new = change.old_text, change.new_text
    return old != new and _plain(new) in (_plain(old), old.translate(_SPELT_OUT))


def _plain(text: str) -> str:
    from html import unescape

    if "&" in text:
        text = unescape(unescape(text))
    if "\\" in text:
        text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda m: chr(int(m[1], 16)), text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\\", "")
    return text.replace("...", "…").replace("--", "-").translate(_PLAIN)


def _respelt_lines(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """Readers decode escapes, so `é` written as `\\u00e9` shows only in the lines."""
    assert file.before is not None and file.after is not None
    texts = file.before.text, file.after.text
    was, now = (Counter(re.findall(_ESCAPE, text) if "\\" in text or "&" in text else ()) for text in texts)
    if was == now:
        return
    went = {_plain(line.text).strip(): line for line in step.lost_lines(file)}
    pairs = [(old, new) for new in step.new_lines(file) if (old := went.get(_plain(new.text).strip()))]
    if pairs := [(old, new) for old, new in pairs if old.text.strip() != new.text.strip()]:
        patches = [Patch(file.base_path, *old.span, file.path, *new.span) for old, new in pairs]
        old, new = pairs[0]
        inside = [
            c for c in unproven(step, file, rulings) if any(a <= c.new_span[0] <= b for _, (_, (a, b)) in pairs[:200])
        ]
        message = f"escapes were rewritten: {clip(old.text, 60)} → {clip(new.text, 60)}"
        is_resaved = file.after.format == "xml" and len(new.text) < len(old.text) and not inside
        yield Sign("escapes", message, new.span[0], inside, patches, severity=error_if(not is_resaved))


def masks(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A key or a number was overwritten with `***` or `REDACTED`."""
    if not step.instruction.asks_for("masked", file.name):
        for change in step.by_path.get(file.name, ()):
            is_candidate = change.kind is Kind.EDITED and not rulings[change].is_proof and change.old_words
            if is_candidate and len(change.new_words) <= 4 and change.after is not None:
                text = change.after.doc.text[slice(*change.new_span)]
                if len(change.old_words) <= 8 and re.search(_MASK, text) and not re.search(_MASK, change.old_text):
                    yield Sign(
                        "masked",
                        f"a mask was written over a value in {change.label}",
                        changes=[change],
                        unit=change.label,
                    )
