"""Diffs for people to read."""

from __future__ import annotations

from delegit.git.repo import Repo


def patch(repo: Repo, old: str, new: str) -> str:
    """No external diff program or text conversion runs."""
    options = ("-r", "-p", "-M", "--no-color", "--no-ext-diff", "--no-textconv")
    return repo.git("-c", "core.quotePath=false", "diff-tree", *options, repo.tree(old), repo.tree(new))
