"""Keep keys out of output, labels, commits and stored state."""

from __future__ import annotations

import os
import re

_SECRET_NAME = r"(?:\w*_)?(?:KEY|APIKEY|TOKEN|SECRET|PASSWORD|PASSWD)"
_SHORTEST_KEY, _LONGEST_KEY = 8, 8000
_PLAIN_WORD = r"[a-z_]{,16}"
_MARK = r"<key(?::(\w+))?>"

# Each has one group: the text before the key, which stays.
_WRITTEN_KEYS = (
    r"()\b(?:sk-|gh[pousr]_|github_pat_|hf_|gsk_|xai-|AIza)(?=[\w*-]*[\d*])[\w*-]{16,}",
    r"(\bBearer )(?=[\w.~+/=-]*\d)[\w.~+/=-]{12,}",
    r"(://[^\s/:@]{0,200}:)[^\s/@<$]{1,500}(?=@)",
    rf"((?:\b{_SECRET_NAME}=|(?i:api[-_]key[=: ] ?))[\"']?)(?=[\w.+/=-]*\d)[\w.+/=-]{{12,}}",
)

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
    for name, value in known_keys().items():
        text = text.replace(value, f"<key:{name}>")
    for pattern in _WRITTEN_KEYS:
        text = re.sub(pattern, r"\1<key>", text)
    return text


def unredact(text: str) -> str | None:
    """Undo `redact`, or give None if a key is not in the environment."""
    if any(name not in os.environ for name in re.findall(_MARK, text)):
        return None
    return re.sub(_MARK, lambda mark: os.environ[mark[1]].strip(), text)
