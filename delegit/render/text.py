"""Safe, coloured text for a terminal, without the cost of importing rich."""

from __future__ import annotations

import shlex

import click

_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": " "}


def safe(text: str, *, lines: bool = False) -> str:
    """Make control characters visible, so that a file's content cannot drive the terminal."""
    if text.isprintable():
        return text
    kept = "\n\t" if lines else ""
    return "".join(c if c.isprintable() or c in kept else _ESCAPES.get(c) or _escape(c) for c in text)


def _escape(char: str) -> str:
    code = ord(char)
    return f"\\x{code - 0xDC00:02x}" if 0xDC80 <= code <= 0xDCFF else ascii(char)[1:-1]


def clip(text: str, width: int) -> str:
    """The first line of a text, safe and no wider than `width`."""
    line, more, _ = text.strip().partition("\n")
    line = safe(line[: width + 1].rstrip("\r"))
    return line if len(line) <= width and not more else f"{line[: width - 1].rstrip()}…"


def quoted(word: str) -> str:
    """One word of a command that the user may paste."""
    return safe(shlex.quote(word))


def percent(share: float) -> str:
    """Rounded down, so that only what is whole shows as 100%."""
    return "100%" if share >= 1 else f"{int(share * 1000 + 1e-9) / 10:.1f}%"


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def red(text: str) -> str:
    return click.style(text, fg="red")


def green(text: str) -> str:
    return click.style(text, fg="green")


def yellow(text: str) -> str:
    return click.style(text, fg="yellow")


def bold(text: str) -> str:
    return click.style(text, bold=True)


def dim(text: str) -> str:
    return click.style(text, dim=True)
