"""From what an agent calls the prompt to what the person asked for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from delegit.delegates.keys import redact

_NOTIFICATION = r"\s*<(task|system|subagent)[-_]notification>"
_NOT_TYPED = (
    r"(?s)--- Content from referenced files ---(.*--- End of content ---|.*)"  # to the last end: a file may hold one
    r"|<(system-reminder|ide_selection|ide_opened_file|task-notification|system_notification)>.*?</\2>"
)

_COMMAND = r"(?s)[/$](?:prompts:)?(\w[\w-]*(?:[:.][\w-]+)*)(?:\s+(.*))?"
_FRONT_MATTER = r"(?s)\A---[ \t]*\n.*?\n---[ \t]*\n"
_ARGUMENT = r"\$ARGUMENTS(\[\d+\])?|\$\d(?![.,]?\d)"
_AGENT_FOLDERS = (".claude", ".cursor", ".codex", ".agents", ".github", ".copilot")
_COMMAND_FILES = ("commands/{}.md", "skills/{}/SKILL.md", "prompts/{}.md", "prompts/{}.prompt.md")

_SHORT_WORDS, _SHORT_LENGTH = 4, 32  # "yes, go ahead" and the like mean whatever came before them
_MOST_CARRIED = 50_000  # characters of earlier talk
_REFUSES = (
    r"(?i)\W*(?!no (problem|worries))"
    r"(no|nope|nah|not|don['’]?t|do not|never|stop|wait|cancel|nein|non|нет)\b"
)
_ASKS = r"(?i)\W*(ok\W+|so )?(what|why|how|which)\b"
_OPENING = 100  # characters: people agree at the start of a reply, and the rest may be pasted
_AGREES = (
    r"(?i)^\W*(yes|yeah?|yep|yup|sure|of course|agreed?|approved?|exactly|lgtm|you('| a)re right)(?!\w)"
    r"|^\W*((ja|oui|sim|да)\b|s[ií][,.!]|はい|是的|好的|可以|네)"
    r"|(?<!n't )(?<!n’t )(?<!not )\b(go ahead|go for it|go with|proceed|make it so|(option|approach) (\d+|[a-e])"
    r"|(sounds|looks) (good|great|fine|right)|(as|what) you (suggest|propos|recommend|describ)\w*"
    r"|(your|(take|follow|apply|implement) the) (suggestion|proposal|plan|recommendation)s?"
    r"|let'?s (do|try) (it|that|this|both)"
    r"|(do|apply|implement|fix|address) (it|so|that|this|these|those|them|both|all( of)? (it|them|that|those|these))"
    r"(?=\W*$|[,.!;]| (and|but|then|now|please|all)\b))\b"
)
# These agree only where they are the whole reply: "ok, now sort it" asks for something new.
_NODS = (
    r"(?i)(\W*(ok|okay|k|y|s[ií]|fine|good|great|perfect|correct|alright|let'?s|go|on|continue|please|thanks|do|apply"
    r"|fix|both|all|of|them|and|the|first|second|third|last|one|two|three|\d+|[a-e]|👍)(?!\w)){1,6}\W*"
)


def is_notification(prompt: str) -> bool:
    """Whether the agent wrote the prompt to itself, when some background work ended."""
    return bool(re.match(_NOTIFICATION, prompt))


def typed(prompt: str, places: Sequence[Path]) -> str:
    """The prompt without what the agent pasted in, and with a slash command's text in place of its name."""
    text = re.sub(_NOT_TYPED, "", prompt).strip()
    if command := re.fullmatch(_COMMAND, text):
        name, arguments = command[1], command[2] or ""
        for file in _command_files(name.replace(":", "/"), places):
            with suppress(OSError):
                template = re.sub(_FRONT_MATTER, "", file.read_text(encoding="utf-8-sig", errors="replace"))
                # Agents number the arguments differently, so each placeholder gets them all.
                filled, count = re.subn(_ARGUMENT, lambda _: arguments, redact(template))
                return filled.strip() if count else f"{filled.strip()}\n\n{arguments}".strip()
    return text


def in_context(reply: str, asked: str, proposed: str) -> str:
    """A reply with what it refers to: the prompt before it and, if it agrees, what the agent said to that."""
    if re.match(_REFUSES, reply) or reply.startswith("/"):
        return reply
    agreement = None if re.match(_ASKS, reply) else re.search(_AGREES, reply)
    if (agreement and agreement.start() < _OPENING) or re.fullmatch(_NODS, reply):
        return joined(asked, proposed, reply)
    is_short = len(reply.split()) <= _SHORT_WORDS and len(reply) < _SHORT_LENGTH
    return joined(asked, reply) if is_short else reply


def joined(*texts: str) -> str:
    """Paragraphs in order, each once. The last stays whole, and the oldest go where there are too many."""
    *earlier, last = texts
    carried = "\n\n".join(dict.fromkeys(filter(None, earlier)))[-_MOST_CARRIED:]
    return carried if f"\n\n{carried}".endswith(f"\n\n{last}") else f"{carried}\n\n{last}".strip()


def _command_files(name: str, places: Sequence[Path]) -> Iterator[Path]:
    folders = [parent / folder for place in places for parent in (place, *place.parents) for folder in _AGENT_FOLDERS]
    folders += [Path(moved) for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME") if (moved := os.environ.get(variable))]
    folders += [Path(os.path.expanduser("~"), folder) for folder in _AGENT_FOLDERS]
    files = (folder / pattern.format(name) for folder in folders for pattern in _COMMAND_FILES)
    return filter(os.path.isfile, files)
