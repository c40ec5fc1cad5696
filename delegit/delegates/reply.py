"""The reply format: how files are shown to a model, and how its reply becomes edits. Pure."""

from __future__ import annotations

import json
import re
from collections import deque
from typing import NamedTuple

_HEADER = re.compile(r"[#*` ]{0,8}(FILE|EDIT|RENAME|DELETE)[*:]{0,3} +(\S.*)")
_FENCE = re.compile(r" {0,3}(`{3,})([^`]*)")
_SEARCH = re.compile(r"(<{5,}) ?SEARCH")
_REPLACE = re.compile(r">{5,} ?REPLACE")
_THOUGHTS_END = "</think>"


class BadReply(Exception):
    """Why none of a reply is applied, in words that let the model do better."""


class Write(NamedTuple):
    path: str
    text: str


class Replace(NamedTuple):
    path: str
    old: str
    new: str


class Rename(NamedTuple):
    path: str
    target: str


class Delete(NamedTuple):
    path: str


Edit = Write | Replace | Rename | Delete


def show(path: str, text: str) -> str:
    """A file in the very form that rewrites it, since small models answer in the form they were shown."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", text))])
    line_end = "\n" if text and not text.endswith("\n") else ""
    return f"FILE {show_path(path)}\n{fence}\n{text}{line_end}{fence}"


def show_path(path: str) -> str:
    plain = path.isprintable() and path == path.strip('*`" ') and " -> " not in path
    return path if plain else json.dumps(path)


def without_thoughts(reply: str) -> str:
    """Some servers put the opening tag into the prompt. A closing one inside a fence or a block is a file's text."""
    thoughts, closing, answer = reply.partition(_THOUGHTS_END)
    if reply.lstrip().startswith("<think>"):
        return answer
    *lines, before = thoughts.split("\n")
    after = answer.partition("\n")[0].strip()
    if not closing or "<think>" in thoughts or (before.strip() and after and not _HEADER.fullmatch(after)):
        return reply
    fence, in_block = "", False
    for line in map(str.rstrip, lines):
        if _SEARCH.fullmatch(line) or _REPLACE.fullmatch(line):
            in_block = line.startswith("<")
        elif not in_block and (found := _FENCE.fullmatch(line)):
            fence = "" if fence and len(found[1]) >= len(fence) and not found[2] else fence or found[1]
    return reply if fence or in_block else answer


def parse(reply: str) -> list[Edit]:
    """The edits of a reply, in order. Talk around them is passed over; a stray marker or fence refuses them all."""
    lines = deque(re.split(r"\r\n|\r|\n", reply))
    edits: list[Edit] = []
    editing: str | None = None  # the file of the last EDIT line
    wrapped = False  # inside a fence that the model put around its edits

    while lines:
        line = lines.popleft().rstrip()
        if marker := _SEARCH.fullmatch(line):
            if editing is None:
                raise BadReply("a SEARCH block has no EDIT line to name its file")
            edits.append(_replacement(editing, len(marker[1]), lines))
        elif header := _HEADER.fullmatch(line):
            verb, rest = header.groups()
            editing = _path(rest) if verb == "EDIT" else None
            if editing is None:
                edits.append(_whole_file(verb, rest, lines))
            elif not _leads_to_search(lines):
                raise BadReply(f"EDIT {editing} is not followed by <<<<<<< SEARCH")
        elif _FENCE.fullmatch(line):
            following = _peek(lines)
            if not wrapped and not (_SEARCH.fullmatch(following) or _HEADER.fullmatch(following)):
                raise BadReply("a fence stands outside any FILE; a file that holds fences needs a longer one around it")
            wrapped = not wrapped
        elif _REPLACE.fullmatch(line) or re.fullmatch(r"<{5,}.*|={7}", line):
            raise BadReply(f"the marker {line[:30]} stands outside a SEARCH block")

    if wrapped:
        raise BadReply("a fence is never closed")
    if not edits:
        raise BadReply("it has no FILE, EDIT, RENAME or DELETE line")
    return edits


def _peek(lines: deque[str]) -> str:
    """Drop blank lines, and give the next one without taking it."""
    while lines and not lines[0].strip():
        lines.popleft()
    return lines[0].rstrip() if lines else ""


def _leads_to_search(lines: deque[str]) -> bool:
    fenced = _FENCE.fullmatch(_peek(lines)) and len(lines) > 1
    return bool(_SEARCH.fullmatch(lines[1].rstrip() if fenced else _peek(lines)))


def _path(written: str) -> str:
    path = written.strip("*` ")
    if not path.startswith('"'):
        return path.removeprefix("./")
    try:
        return str(json.loads(path))
    except ValueError:
        raise BadReply(f"the quotes of the path {path} are broken") from None


def _whole_file(verb: str, rest: str, lines: deque[str]) -> Edit:
    if verb == "DELETE":
        return Delete(_path(rest))
    if verb == "FILE":
        return Write(_path(rest), _fenced(_path(rest), lines))
    paths = re.fullmatch(r'("(?:[^"\\]|\\.)*"|.+?) -> (.+)', rest)
    if paths is None:
        raise BadReply("RENAME needs the form: RENAME old -> new")
    return Rename(_path(paths[1]), _path(paths[2]))


def _fenced(path: str, lines: deque[str]) -> str:
    """A file's text. An inner fence that names a language opens a block of its own, so its end is not ours."""
    opening = _FENCE.fullmatch(_peek(lines))
    if opening is None:
        raise BadReply(f"FILE {path} is not followed by a fence")
    lines.popleft()
    body: list[str] = []
    inner = False
    while lines:
        line = lines.popleft()
        fence = _FENCE.fullmatch(line.rstrip())
        if fence and len(fence[1]) >= len(opening[1]):
            if not inner and not fence[2]:
                return "".join(body)
            inner = bool(fence[2])
        body.append(line + "\n")
    raise BadReply(f"the fence around {path} is never closed")


def _replacement(path: str, width: int, lines: deque[str]) -> Replace:
    """One block. Its markers are as wide as its first, so wider ones can enclose text that holds markers."""
    divider, end = "=" * width, re.compile(f">{{{width}}} ?REPLACE")
    sides: list[list[str]] = [[]]
    while lines:
        line = lines.popleft()
        if end.fullmatch(line.rstrip()):
            if len(sides) != 2:
                raise BadReply(
                    f"a SEARCH block for {path} needs exactly one {divider} line; "
                    "if the text holds such a line, make all three markers longer"
                )
            return Replace(path, "".join(sides[0]), "".join(sides[1]))
        if (again := _SEARCH.fullmatch(line.rstrip())) and len(again[1]) == width:
            break
        if line.rstrip() == divider:
            sides.append([])
        else:
            sides[-1].append(line + "\n")
    raise BadReply(f"a SEARCH block for {path} never reaches {'>' * width} REPLACE")
