"""Fuzz the path from a model's reply to the worktree, with seeded mutations of good replies.

    python benchmarks/fuzz_reply.py [RUNS] [SEED]

Whatever the reply: nothing but BadReply is raised, a refused reply changes nothing, nothing changes outside the
worktree, in .git or out of scope, and a file that is edited in place keeps its BOM and its kind of line end.
"""

from __future__ import annotations

import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from delegit.delegates.apply import apply
from delegit.delegates.protocol import Task
from delegit.delegates.reply import BadReply, Delete, Rename, parse, without_thoughts

EDITABLE = {
    "a.csv": b"item,price\r\ntea,3\r\ncoffee,5\r\n",
    "b.txt": "\ufefftea,3\ncafé\r\nend".encode("utf-16-le"),
    "doc/c.md": "# café\n=======\n```\ntea,3\n```\n".encode("cp1252"),
    "mixed": b"x\r\ny\rtea,3\n\n",
    "empty": b"",
    "logo.png": b"\x89PNG\0\0",
}
GUARDED = {".git": b"gitdir: elsewhere\n", ".env": b"A=1\n", "module/.git": b"", "../outside/secret": b"private\n"}
PATHS = [*EDITABLE, *EDITABLE, *GUARDED, "new", "new/x", "NEW", "doc", "DOC/c.md", "link", "link/secret", "a.csv/x"]
PIECES = [
    *("FILE ", "EDIT ", "RENAME ", "DELETE ", " -> ", "```", "````", "```py", "=======", "<<<<<<< SEARCH"),
    *(">>>>>>> REPLACE", "<think>", "</think>", "\n", "\r", "\r\n", "\0", "\ud800", "\ufeff", "茶", "\u2028", '"'),
    *("..", "/", "\\", ".git", "*", "`", " ", "tea,3", "x" * 300, "\\u0000", "[" * 2000),
]


def reply(rng: random.Random) -> str:
    def edit() -> str:
        path, text = rng.choice(PATHS), rng.choice(["tea,4", "tea,4\n\nmilk,2", "", "café", rng.choice(PIECES)])
        return rng.choice(
            [
                f"FILE {path}\n```\n{text}\n```\n",
                f"EDIT {path}\n<<<<<<< SEARCH\n{rng.choice(['tea,3', '3', ''])}\n=======\n{text}\n>>>>>>> REPLACE\n",
                f"RENAME {path} -> {rng.choice(PATHS)}\n",
                f"DELETE {path}\n",
            ]
        )

    text = "".join(edit() for _ in range(rng.choice([1, 1, 2, 3])))
    for _ in range(rng.choice([0, 0, 1, 1, 2, 5])):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(["", *PIECES]) + text[at + rng.choice([0, 0, 1, 8, 999]) :]
    return text


def build(top: Path) -> Task:
    shutil.rmtree(top, ignore_errors=True)
    worktree = top / "worktree"
    worktree.mkdir(parents=True)
    for name, data in (EDITABLE | GUARDED).items():
        (worktree / name).parent.mkdir(exist_ok=True)
        (worktree / name).write_bytes(data)
    (worktree / "link").symlink_to(top / "outside")
    return Task("", worktree, (*EDITABLE, "link"))


def snapshot(task: Task) -> dict[str, bytes]:
    paths = (Path(top, name) for top, _, names in os.walk(task.worktree.parent) for name in names)
    return {Path(os.path.relpath(path, task.worktree)).as_posix(): path.read_bytes() for path in paths}


def applies(text: str, task: Task) -> bool:
    try:
        edits = parse(without_thoughts(text))
        apply(edits, task)
    except BadReply:
        assert snapshot(task) == EDITABLE | GUARDED, "a refused reply changed something"
        return False
    after = snapshot(task)
    assert {name: data for name, data in after.items() if name not in EDITABLE and guarded(name)} == GUARDED
    assert (task.worktree / "link").is_symlink()
    if not any(isinstance(edit, Rename | Delete) for edit in edits):
        assert after["b.txt"].startswith(b"\xff\xfe"), "the BOM went"
        assert after["a.csv"].count(b"\n") == after["a.csv"].count(b"\r\n"), "the line ends changed"
        named = {edit.path for edit in edits}
        assert all(after[name] == data for name, data in EDITABLE.items() if name not in named)
    return True


def guarded(name: str) -> bool:
    return name in GUARDED or name.startswith(("../", "module/")) or ".git" in name.lower().split("/")


def main(runs: int = 100_000, seed: int = 0) -> None:
    applied = 0
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder, "top")
        task = build(top)
        for run in range(runs):
            text = reply(random.Random(f"{seed} {run}"))
            try:
                if applies(text, task):
                    applied += 1
                    build(top)
            except Exception as error:
                error.add_note(f"run {run}: {text!a}")
                raise
    print(f"{runs:,} replies: {applied:,} applied, {runs - applied:,} refused, no fault")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
