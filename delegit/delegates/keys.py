"""Keep keys out of output, labels, commits and stored state."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cache

_SECRET_NAME = r"(?:\w*_)?(?:KEY|APIKEY|TOKEN|SECRET|PASSWORD|PASSWD)"
_SHORTEST_KEY, _LONGEST_KEY = 8, 8000
_LONGEST_LINE = 200
_PIECE = 10  # characters of a key in a row that do not turn up in other text by chance
_PLAIN_WORD = r"[a-z_]{,16}"
_MARK = r"<key(?::(\w+))?>"

# Each has one group: the text before the key, which stays.
_WRITTEN_KEYS = (
    r"()\b(?:sk-|gh[pousr]_|github_pat_|hf_|gsk_|xai-|AIza)(?=[\w*-]*[\d*])[\w*-]{16,}",
    r"(\bBearer )(?=[\w.~+/=-]*\d)[\w.~+/=-]{12,}",
    r"(://[^\s/:@]{0,200}:)[^\s/@<$]{1,500}(?=@)",
    rf"((?:\b{_SECRET_NAME}=|(?i:api[-_]key[=: ] ?))[\"']?)(?=[\w.+/=-]*\d)[\w.+/=-]{{12,}}",
)
_MAY_HOLD_A_KEY = r"[\w.~+/=*-]{12}"  # as all of those do but a URL, and is quicker to look for

_in_use: set[str] = set()


def key_from(variable: str) -> str | None:
    """The key in an environment variable. From now on `redact` removes it, whatever the variable is called."""
    _in_use.add(variable)
    return os.environ.get(variable, "").strip() or None


def known_keys() -> dict[str, str]:
    """The keys in the environment, by the name of their variable, longest first."""
    keys = ((name, value.strip()) for name, value in os.environ.items() if _is_key(name, value.strip()))
    return dict(sorted(keys, key=lambda pair: -len(pair[1])))


def _is_key(name: str, value: str) -> bool:
    """A plain word, as in POSTGRES_PASSWORD=postgres, is too common in honest text to be removed from it."""
    if len(value) < _SHORTEST_KEY:
        return False
    return name in _in_use or bool(re.fullmatch(_SECRET_NAME, name) and not re.fullmatch(_PLAIN_WORD, value))


def redacted_end(text: str, length: int) -> str:
    """The last characters of a text. Keys go before the cut, so that it cannot leave half of one."""
    return redact(text[-length - _LONGEST_KEY :])[-length:].strip()


def redact(text: str) -> str:
    """The text with `<key:VARIABLE>` for each key of the environment, and `<key>` for whatever looks like one."""
    return _redact(text, known_keys())


def one_line(text: str) -> str:
    """A text made fit for a label or a message: no keys, line ends or control characters, and not too long."""
    line = " ".join("".join(c if c.isprintable() else " " for c in redact(text)).split())
    return line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 3] + "..."


def _redact(text: str, keys: dict[str, str]) -> str:
    for name, value in keys.items():
        text = text.replace(value, f"<key:{name}>")
    for pattern in _WRITTEN_KEYS if "://" in text or re.search(_MAY_HOLD_A_KEY, text) else ():
        text = re.sub(pattern, r"\1<key>", text)
    return text


def unredact(text: str) -> str | None:
    """Undo `redact`, or give None if a key is not in the environment."""
    if any(name not in os.environ for name in re.findall(_MARK, text)):
        return None
    return re.sub(_MARK, lambda mark: os.environ[mark[1]].strip(), text)


def scrubber() -> Callable[[str], str]:
    """A `redact` for many excerpts. It also removes a piece of a key, which is what a clipped text or a diff holds."""
    keys = known_keys()
    pieces = {key[at : at + _PIECE]: name for name, key in keys.items() for at in range(len(key) - _PIECE + 1)}
    pieces = {piece: name for piece, name in pieces.items() if not re.fullmatch(_PLAIN_WORD, piece.lower())}

    def without_pieces(word: re.Match[str]) -> str:
        found = [at for at in range(len(word[0]) - _PIECE + 1) if word[0][at : at + _PIECE] in pieces]
        if not found:
            return word[0]
        name = pieces[word[0][found[0] : found[0] + _PIECE]]
        return f"{word[0][: found[0]]}<key:{name}>{word[0][found[-1] + _PIECE :]}"

    def scrub(text: str) -> str:
        text = _redact(text, keys) if len(text) >= _SHORTEST_KEY else text
        return re.sub(rf"\S{{{_PIECE},}}", without_pieces, text) if pieces else text

    return cache(scrub)
