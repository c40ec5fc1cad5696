"""A finding's before and after, with the words that differ marked."""

from __future__ import annotations

import re
from typing import NamedTuple

import click

from delegit.diff.sequences import common_blocks
from delegit.gate import Finding
from delegit.render.text import count, dim, safe

_WIDTH = 110
_LEAD = 30  # characters before the first difference of a line that is too long to show


class Piece(NamedTuple):
    text: str
    differs: bool


def compared(finding: Finding) -> list[tuple[str, list[Piece]]]:
    """The before and the after, each cut into what they share and what they do not."""
    old, new = (re.findall(r"\w+(?:\.\d+)*|\n|[^\S\n]+|.", text) for text in _dedented(finding))
    blocks = common_blocks(old, new)
    sides = []
    for side, (name, tokens) in enumerate((("before", old), ("after", new))):
        shared = {block[side] + n for block in blocks for n in range(block[2])}
        pieces: list[Piece] = []
        for at, token in enumerate(tokens):
            is_indent = token.isspace() and (token == "\n" or not at or tokens[at - 1] == "\n")
            differs = at not in shared and bool(old and new) and not is_indent
            if pieces and pieces[-1].differs == differs:
                token = pieces.pop().text + token
            pieces.append(Piece(token, differs))
        sides.append((name, pieces))
    return sides if old or new else []


def _dedented(finding: Finding) -> list[str]:
    texts = [(text or "").strip("\n") for text in (finding.before, finding.after)]
    indents = (len(lead) for text in texts for lead in re.findall(r"(?m)^([ \t]*)[^\s⋮]", text))
    return [re.sub(rf"(?m)^[ \t]{{{least}}}", "", text) for least in [min(indents, default=0)] for text in texts]


def excerpt_lines(finding: Finding, most: int | None = None) -> list[str]:
    """For a terminal. With `most`, each side is cut to so many lines, and each line to the width of a screen."""
    lines = []
    for (_, pieces), sign, colour in zip(compared(finding), "-+", ("red", "green"), strict=False):
        rows: list[list[Piece]] = [[]] if pieces else []
        for text, differs in pieces:
            first, *rest = text.split("\n")
            rows[-1].append(Piece(first, differs))
            rows += [[Piece(part, differs)] for part in rest]
        for row in rows[:most]:
            words = (click.style(safe(p.text), fg=colour, reverse=p.differs or None) for p in _fitted(row, most))
            lines.append(click.style(f"    {sign} ", fg=colour) + "".join(words))
        if most and len(rows) > most:
            lines.append(dim(f"    {sign} … {count(len(rows) - most, 'more line')}"))
    return lines


def _fitted(row: list[Piece], most: int | None) -> list[Piece]:
    row = [Piece(piece.text.replace("\t", "    "), piece.differs) for piece in row if piece.text]
    if not most or sum(len(piece.text) for piece in row) <= _WIDTH:
        return row
    if row[1:] and not row[0].differs and len(row[0].text) > 2 * _LEAD:
        row[0] = Piece(f"…{row[0].text[-_LEAD:]}", False)
    fitted, room = [], _WIDTH
    for text, differs in row:
        fitted.append(Piece(text[:room], differs))
        if (room := room - len(text)) < 0:
            return [*fitted, Piece("…", False)]
    return fitted
