"""The allowances that `delegit review` gave to uncommitted work. They hold until the next commit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from delegit.frozen import Frozen
from delegit.git import Repo
from delegit.steps import store


class _Kept(Frozen):
    head: str | None
    allow: tuple[str, ...]


def kept_allowances(repo: Repo) -> tuple[str, ...]:
    kept = store.load_as(_Kept, _file(repo))
    return kept.allow if kept and kept.head == _head(repo) else ()


def keep_allowances(repo: Repo, allow: Sequence[str]) -> None:
    store.save(_file(repo), asdict(_Kept(_head(repo), tuple(allow))))


def _head(repo: Repo) -> str | None:
    return head.id if (head := repo.find("HEAD")) else None


def _file(repo: Repo) -> Path:
    return repo.git_dir / "delegit" / "kept.json"
