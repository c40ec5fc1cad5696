"""Plain text: paragraphs between blank lines, or one to a line where the writer left no blank lines."""

from __future__ import annotations

import re
from collections.abc import Sequence

from delegit.formats.cutting import lines_of
from delegit.formats.limits import SAMPLE
from delegit.formats.model import Parsed
from delegit.formats.prose.blocks import BlockReader, Lines, Rule
from delegit.formats.prose.outline import Outline

_SENTENCE_ENDS = tuple(".!?:\"'”’)。！？…」』）：")
_UNDERLINE = re.compile(r"([=~*^#-])\1{2,}+\s*$")
_CHAPTER = r"\s*+(?:(?:CHAPTER|Chapter|PART|BOOK|ACT) (?:\d+|[IVXLC]+)\b(?:[.:].*)?|第\w{1,8}[章回節节](?:\s.*)?)$"


def read(text: str, base: str | None = None) -> Parsed:
    reader = _Plain(text)
    reader.unwrapped = _is_unwrapped(base, 0.6) and _is_unwrapped(text, 0.3) if base else _is_unwrapped(text, 0.6)
    return reader.parse(lines_of(text))


def looks_like(text: str) -> bool:
    """Whether a text is mostly sentences: words with little else between them."""
    sample = text[:SAMPLE]
    if len(re.findall("[\u3040-\u30ff\u4e00-\u9fff]", sample)) > len(sample) * 0.4:
        return True
    chunks = sample.split()
    words = sum(chunk.strip("\"'“”‘’()_*.,;:!?").replace("'", "").replace("’", "").isalpha() for chunk in chunks)
    lines = sum(bool(line.strip()) for line in sample.split("\n"))
    return words > len(chunks) * 0.7 and len(chunks) > lines * 4 and bool(re.search(r"[.!?।؟](?:\s|$)", sample))


def _is_unwrapped(text: str, share: float) -> bool:
    """Whether lines that have another right below them tend to end a sentence, as wrapped lines do not."""
    ends = re.findall(r"(\S)[^\S\n]*+\n(?=[^\S\n]*+\S)", text[:SAMPLE])
    return sum(end in _SENTENCE_ENDS for end in ends) >= len(ends) * share and len(ends) > 1


class _Plain(BlockReader):
    bullet = r"[ \t]*+(?:[-*•]|\d{1,3}[.)])[ \t]+(?=[^\s*])"
    unwrapped = False

    def rules(self) -> Sequence[Rule]:
        return [self.heading, self.list_]

    def interrupts(self, lines: Lines, at: int) -> bool:
        line, above = lines[at], lines[at - 1]
        if line.text[0] == "\u3000" or (self.unwrapped and self.depth == 1):
            return True
        return bool(self.match_bullet(line.text)) and (self.depth > 1 or above.text.rstrip().endswith(":"))

    def heading(self, lines: Lines, at: int, outline: Outline) -> int | None:
        line = lines[at]
        if at + 1 < len(lines) and (underline := _UNDERLINE.match(lines[at + 1].text)):
            self.content.blank(lines[at + 1].start, lines[at + 1].end)
            outline.heading(1 if underline[1] == "=" else 2, line.text, line.first, lines[at + 1].end)
            return at + 2
        if len(line.text) < 80 and re.match(_CHAPTER, line.text) and self.paragraph_end(lines, at) == at + 1:
            outline.heading(1, line.text, line.first, line.end)
            return at + 1
        return None
