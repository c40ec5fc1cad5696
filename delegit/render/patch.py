"""A diff in colour, with the words that changed picked out: one wrong digit is easy to miss in a long line."""

from __future__ import annotations

import re
from itertools import groupby

import click
from rapidfuzz.distance import Indel

from delegit.render.text import bold, safe

_ALIKE = 0.5


def patch_text(patch: str) -> str:
    lines: list[str] = []
    for part in re.split(r"(?m)^(?=diff --git )", patch.rstrip("\n")):
        header, mark, hunks = part.removesuffix("\n").partition("\n@@")
        lines += [bold(safe(line)) for line in header.split("\n") if line and not line.startswith("index ")]
        body = (mark + hunks).split("\n")[1:]
        for changed, group in groupby(body, lambda line: line.startswith(("-", "+"))):
            run = list(group)
            lines += _changed(run) if changed else map(_context, run)
    return "\n".join(lines)


def _context(line: str) -> str:
    text = safe(line.removesuffix("\r"), lines=True)
    return click.style(text, fg="cyan") if line.startswith("@@") else text


def _changed(lines: list[str]) -> list[str]:
    old, new = ([line for line in lines if line[0] == sign] for sign in "-+")
    if len(old) != len(new):
        return [_styled(line, "") for line in lines]
    return [*map(_styled, old, new), *map(_styled, new, old)]


def _styled(line: str, counterpart: str) -> str:
    colour = "red" if line[0] == "-" else "green"
    if line.endswith("\r") and (not counterpart or counterpart.endswith("\r")):  # show it only where it changed
        line, counterpart = line[:-1], counterpart[:-1]
    words, others = (re.findall(r"\w+|\W", text[1:]) for text in (line, counterpart))
    if Indel.normalized_similarity(words, others) < _ALIKE:
        return click.style(safe(line, lines=True), fg=colour)
    parts = (
        click.style(safe("".join(words[op.src_start : op.src_end]), lines=True), fg=colour, reverse=op.tag != "equal")
        for op in Indel.opcodes(words, others)
        if op.src_end > op.src_start
    )
    return click.style(line[0], fg=colour) + "".join(parts)
