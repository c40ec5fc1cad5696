"""Cut the message of a squash into the messages that it quotes."""

from __future__ import annotations

import re

_OWN = r"(?im)^Delegit-[\w-]+ *:"
_STEP = r"(?s)Delegit-Version:.*\nDelegit-(?:Run|Undo|Retention):"
_RULE = r"-{5,}"  # GitHub draws one above the co-authors


def squashed(message: str) -> list[str]:
    """Those messages, oldest first. Empty for the message of a single commit."""
    if message.startswith("Squashed commit of the following:") and "\n\nDelegit-Version:" not in message:
        return _quoted(message)
    if not re.search(_OWN, message):
        return []
    paragraphs = re.split(r"\n[ \t]*\n", message)
    return _listed(paragraphs) or _joined(paragraphs)


def _quoted(message: str) -> list[str]:
    """`git merge --squash` indents each message, newest first. The user may have added trailers below."""
    entries = re.split(r"(?m)^commit [0-9a-f]{40,}.*\n(?:\S.*\n)*", message)[1:]
    quoted = ["\n".join(line[4:] for line in entry.split("\n") if not line[:4].strip()) for entry in entries]
    added = re.findall(r"(?im)^Delegit-.*(?:\n {1,3}\S.*)*", message)
    return [*reversed(quoted), *(["Squash\n\n" + "\n".join(added)] if added else [])]


def _listed(paragraphs: list[str]) -> list[str]:
    """GitHub gives a title, and then each message behind `* `.

    One instruction may hold such a list too. A squash shows by the number of its pull request, or by trailers where a
    single step has none: inside the list, or an undo below it.
    """
    starts = [at for at, paragraph in enumerate(paragraphs) if at and paragraph.startswith("* ")]
    if len(starts) < 2:
        return []
    is_numbered = starts[0] == 1 and re.search(r"\(#\d+\)$", paragraphs[0])
    is_inside = any(re.match(_OWN, paragraph) for paragraph in paragraphs[starts[0] : starts[-1]])
    if not (is_numbered or is_inside or any(re.search(r"(?im)^Delegit-Undo:", p) for p in paragraphs[starts[-1] :])):
        return []
    kept = [p.removeprefix("* ") if not re.fullmatch(_RULE, p.strip()) else "" for p in paragraphs]
    return _cut(kept, starts)


def _joined(paragraphs: list[str]) -> list[str]:
    """`git rebase` puts one message below the other."""
    ends = [at + 1 for at, paragraph in enumerate(paragraphs) if re.match(_STEP, paragraph)]
    return _cut(paragraphs, ends) if len(ends) > 1 else []


def _cut(paragraphs: list[str], places: list[int]) -> list[str]:
    parts = (paragraphs[start:end] for start, end in zip([0, *places], [*places, None], strict=True))
    return ["\n\n".join(filter(None, part)) for part in parts if any(part)]
