"""The private worktree in which steps are made."""

from __future__ import annotations

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from delegit.errors import DelegitError
from delegit.gate import SUBMODULE
from delegit.git.checkout import UNFINISHED, pathspecs, status
from delegit.git.process import GitError, decode, encode
from delegit.git.repo import Repo
from delegit.git.snapshot import PRIVATE, stage_all
from delegit.git.writer import NO_HOOKS, Writer

_NAME = r"delegit-[0-9a-f]{16}"
_PARKED = "delegit-parked"  # marks a worktree that was left in good order
_OWN_SETTINGS = ("config.worktree", "info/sparse-checkout")  # a new worktree gets copies of these
_WORTH_KEEPING = 150_000  # bytes of index: about 2,000 files


class Refusal(NamedTuple):
    """What a commit hook said."""

    output: str


class Worktree:
    """It lies in the temporary folder: agents refuse to edit below `.git`, and many tools skip what is there."""

    def __init__(self, owner: Repo, writer: Writer, start: str) -> None:
        self._owner, self._writer = owner, writer
        self._admin = self._reuse() or self._create(start)
        self.path = _folder_of(self._admin)
        self._link = (self.path / ".git").read_bytes()
        self.repo = Repo.open(self.path)
        if self.repo.bare or self.repo.root != self.path:
            _remove(self._admin)
            raise DelegitError(
                "This repository's core.worktree or core.bare would aim a private worktree at your own files.",
                "Move that setting from .git/config to .git/config.worktree, as `git help worktree` describes.",
            )
        self._branch: str | None = None
        self._base = start
        self._hooks = owner.git_path("hooks")  # a relative core.hooksPath would mean another folder here

    def _reuse(self) -> Path | None:
        for admin in _registered(self._owner):
            alike = all(_content(admin / name) == _content(self._owner.git_dir / name) for name in _OWN_SETTINGS)
            if alike and (admin / _PARKED).exists() and _links_back(_folder_of(admin), admin):
                (admin / _PARKED).unlink()
                return admin
            _remove(admin)
        return None

    def _create(self, start: str) -> Path:
        path = Path(tempfile.gettempdir()).resolve() / f"delegit-{os.urandom(8).hex()}"
        path.mkdir(0o700)
        self._writer.git(self._owner, "worktree", "add", "-q", "--detach", "--no-checkout", str(path), start)
        return self._owner.common_dir / "worktrees" / path.name

    def close(self) -> None:
        """A large worktree is parked for the next run. A small one is quickly made again, so it goes."""
        parked = False
        with suppress(DelegitError, OSError):
            if (self._admin / "index").stat().st_size > _WORTH_KEEPING:
                self._git("update-ref", "--no-deref", "HEAD", self._base)
                (self._admin / _PARKED).touch()
                parked = True
        self.repo.close()
        if not parked:
            _remove(self._admin)

    def _git(self, *args: str, stdin: bytes = b"") -> None:
        """These overwrite and delete, so they are told where, and nothing that a delegate left can redirect them."""
        self._writer.git(self.repo, f"--git-dir={self._admin}", f"--work-tree={self.path}", *args, stdin=stdin)

    def point(self, base: str, branch: str | None = None) -> None:
        """Put HEAD at `base`, on the branch given or the last one, whatever a delegate did to it. No file changes."""
        link = self.path / ".git"
        if self.path.is_symlink():
            self.path.unlink()
        if not _links_back(self.path, self._admin):
            _delete(link)
            self.path.mkdir(0o700, exist_ok=True)
            link.write_bytes(self._link)
        for name in (*UNFINISHED, "sequencer", "index.lock", "HEAD.lock"):
            _delete(self._admin / name)
        self._base, self._branch = base, branch or self._branch
        try:
            if self._branch:
                self._git("update-ref", self._branch, base)
                self._git("symbolic-ref", "HEAD", self._branch)
                return
        except GitError:  # a branch called `delegit` leaves no room for names below it
            self._branch = None
        self._git("update-ref", "--no-deref", "HEAD", base)

    def hold(self, tree: str) -> None:
        """Make the index and the tracked files those of a tree."""
        self._git("read-tree", "-u", "--reset", tree)
        _fill_submodules(self._owner.root, self.repo, self._writer)

    def sweep(self, keep: Iterable[str]) -> None:
        """Remove all that is untracked or ignored, except these paths."""
        patterns = ("--exclude=/" + re.sub(r"([\\*?\[ ])", r"\\\1", path) for path in keep)
        self._git("clean", "-ffdxq", *patterns)

    def files(self, within: Sequence[str] = ()) -> list[str]:
        """The tracked files that are present: not submodules, nor those that a sparse checkout leaves out."""
        entries = self.repo.records("ls-files", "-z", "-t", "--stage", "--", *pathspecs(within))
        return [entry.partition("\t")[2] for entry in entries if entry.startswith(("H 10", "H 12"))]

    def remember_index(self) -> None:
        shutil.copy2(self._admin / "index", self._admin / "delegit-index")

    def capture(self) -> tuple[str, dict[str, str]]:
        """The tree of the files as they are now, and their status. What a delegate staged or committed is ignored."""
        self.point(self._base)
        os.replace(self._admin / "delegit-index", self._admin / "index")
        found = status(self.repo, whole=True)
        if changed := [path for path, state in found.items() if state[1] not in " !"]:
            named = pathspecs(changed)  # naming them spares git a second look at every file
            if not named or self.repo.attempt(*PRIVATE, "add", "--all", "--sparse", "--", *named).returncode:
                stage_all(self.repo)
        return self.repo.git("write-tree"), found

    def unstage(self, paths: Iterable[str]) -> str:
        self._git("update-index", "--force-remove", "-z", "--stdin", stdin=encode("\0".join(paths)))
        return self.repo.git("write-tree")

    def has_ceremony(self) -> bool:
        """Whether the user's commits are signed, or pass through hooks."""
        hooks = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit")
        configured = self.repo.git("config", "--get-regexp", r"^hook\.", ok=(0, 1))
        return bool(configured) or any((self._hooks / name).exists() for name in hooks) or self._signs()

    def _signs(self) -> bool:
        return self.repo.git("config", "--type=bool", "commit.gpgSign", ok=(0, 1)) == "true"

    def commit(self, message: str, *, verify: bool = True) -> str | Refusal:
        """Commit the index as the user would: their hooks run and their signing settings hold."""
        args = ("commit", "-q", "--allow-empty", "--cleanup=verbatim", "-F", "-", *(() if verify else ("--no-verify",)))
        settings = ("-c", f"core.hooksPath={self._hooks}", "-c", "i18n.commitEncoding=UTF-8")
        text = message.encode(errors="replace")
        done = self._writer.attempt(self.repo, *settings, *args, stdin=text, terminal=self._signs())
        said = decode(done.stdout).strip()
        if done.returncode == 1:
            return Refusal(said)
        if done.returncode:
            raise GitError(args, said)
        return self.repo.git("rev-parse", "HEAD")

    def replay(self, commit: str) -> str | None:
        """Apply a commit's change to what is held, and give the tree. None on a conflict."""
        args = ("-c", "rerere.enabled=false", "cherry-pick", "--no-commit", commit)
        done = self._writer.attempt(self.repo, *NO_HOOKS, *args)
        if done.returncode > 1:
            raise GitError(args, decode(done.stdout).strip())
        return None if done.returncode else self.repo.git("write-tree")


def submodules(repo: Repo) -> dict[str, str]:
    """The commit that the index holds for each submodule's path."""
    if not (repo.root / ".gitmodules").exists():
        return {}
    entries = (entry.partition("\t") for entry in repo.records("ls-files", "-z", "--stage"))
    return {path: head.split()[1] for head, _, path in entries if head.startswith(f"{SUBMODULE:o}")}


def _fill_submodules(source: Path, repo: Repo, writer: Writer) -> None:
    """Clone the user's own copies. `git submodule update` would use the network and write to their config."""
    for path, id in submodules(repo).items():
        if (source / path / ".git").exists() and (repo.root / path).resolve() == repo.root / path:
            if not (repo.root / path / ".git").exists():
                writer.git(repo, "clone", "-q", "--shared", "--no-checkout", "--", str(source / path), path)
            with Repo.open(repo.root / path) as inner:
                if inner.find(id):
                    writer.git(inner, "checkout", "-q", "--force", "--detach", id)
                    writer.git(inner, "clean", "-ffdq")
                    _fill_submodules(source / path, inner, writer)


def remove_worktrees(repo: Repo, *, dry_run: bool = False) -> int:
    """Remove delegit's worktrees, and no others, as `git worktree prune` might. Returns how many."""
    found = _registered(repo)
    for admin in () if dry_run else found:
        _remove(admin)
    return len(found)


def _registered(repo: Repo) -> list[Path]:
    return [admin for admin in (repo.common_dir / "worktrees").glob("delegit-*") if re.fullmatch(_NAME, admin.name)]


def _folder_of(admin: Path) -> Path:
    try:
        return (admin / decode((admin / "gitdir").read_bytes()).strip()).resolve().parent
    except OSError:
        return Path(tempfile.gettempdir()) / admin.name


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _links_back(folder: Path, admin: Path) -> bool:
    try:
        return (folder / decode((folder / ".git").read_bytes()).removeprefix("gitdir:").strip()).samefile(admin)
    except (OSError, ValueError):
        return False


def _remove(admin: Path) -> None:
    folder = _folder_of(admin)
    # A copy of a repository knows of the original's worktree, and must leave it alone.
    if folder.name == admin.name and (_links_back(folder, admin) or not (folder / ".git").is_file()):
        _delete(folder)
    _delete(admin)
    with suppress(OSError):
        admin.parent.rmdir()


def _delete(path: Path) -> None:
    if path.is_symlink() or path.is_file():
        path.unlink()
        return
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():  # build tools leave read-only folders, and on Windows git leaves read-only files
        for folder, folders, files in os.walk(path):
            for entry in (Path(folder, name) for name in (".", *folders, *files)):
                with suppress(OSError):
                    if not entry.is_symlink() and (entry.is_dir() or os.name == "nt"):
                        entry.chmod(stat.S_IRWXU)
        shutil.rmtree(path, ignore_errors=True)
