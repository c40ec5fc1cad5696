"""The gate's look-up into the files of a commit or a tree."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from delegit.git.process import decode
from delegit.git.repo import Repo


class TreeFiles(NamedTuple):
    repo: Repo
    revision: str

    def search(self, words: Collection[str]) -> Iterator[tuple[str, str]]:
        """A file that this clone lacks is passed over, and so is no evidence."""
        tree = self.repo.tree(self.revision)
        plainly = ("--no-color", "--no-line-number", "--no-column", "--full-name", "-I", "-z", "--fixed-strings")
        patterns = "\n".join(words).encode(errors="surrogateescape")
        found = self.repo.attempt("grep", *plainly, "--word-regexp", "-f", "-", tree, "--", stdin=patterns)
        for line in decode(found.stdout).split("\n"):
            path, _, text = line.removeprefix(f"{tree}:").partition("\0")
            yield path, text

    def read(self, path: str) -> bytes | None:
        return self.repo.read(self.revision, path)
