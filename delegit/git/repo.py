"""One repository, or one worktree of it."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from copy import copy
from pathlib import Path
from subprocess import CompletedProcess
from typing import Self

from delegit.errors import DelegitError
from delegit.git import process
from delegit.git.objects import MISSING_HINT, Change, Commit, Objects
from delegit.git.process import LOCAL_PATHS, OFFLINE, GitError, clean_environment, decode

_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


class Repo:
    """Close it, or use it in a `with`. Each thread needs its own. Paths are `/`-separated, from the root."""

    def __init__(self, cwd: Path, env: Mapping[str, str]) -> None:
        places = ("--path-format=absolute", "--git-dir", "--git-common-dir")
        paths = ("--git-path", "objects", "--git-path", "index")
        facts = ("--show-object-format", "--is-shallow-repository", "--is-inside-work-tree", "--show-cdup")
        done = process.run(["rev-parse", *places, *paths, *facts], cwd, env)
        if done.returncode:
            raise _unusable(cwd, decode(done.stderr).strip())
        git_dir, common_dir, objects, index, algorithm, shallow, inside, *up = decode(done.stdout).split("\n")
        if algorithm not in _EMPTY_TREES:
            raise DelegitError("This git, or this repository's path, cannot be used.", "Use git 2.34 or newer.")
        self.git_dir, self.common_dir = Path(git_dir), Path(common_dir)
        self.objects_dir, self.index_file = Path(objects), Path(index)
        self.empty_tree = _EMPTY_TREES[algorithm]
        self.shallow = shallow == "true"
        self.bare = inside != "true"  # no work tree here
        here = cwd.resolve()
        self.root = here if self.bare else (here / up[0]).resolve()
        self.prefix = "".join(f"{part}/" for part in here.relative_to(self.root).parts)  # where the user stands
        self._connect(env)

    def _connect(self, env: Mapping[str, str]) -> None:
        self.env = dict(env)
        self.read_only = False  # set for a dry run, which does not even fill a cache
        self.objects = Objects(self.root, self.env | OFFLINE, self.git_dir)
        self._commits: dict[str, Commit] = {}

    @classmethod
    def open(cls, path: Path | None = None) -> Self:
        """The repository at a path. Without one, the one that git would use here, as a hook's variables say."""
        if path is not None:
            return cls(path, clean_environment())
        absolute = {name: os.path.abspath(value) for name in LOCAL_PATHS if (value := os.environ.get(name))}
        return cls(Path.cwd(), os.environ | absolute)

    def writing_to(self, folder: Path) -> Self:
        """The same repository, opened again so that new objects go to another folder."""
        known = str(self.objects_dir).replace("\\", "\\\\").replace('"', '\\"')
        others = os.pathsep.join(filter(None, (f'"{known}"', self.env.get("GIT_ALTERNATE_OBJECT_DIRECTORIES"))))
        view = copy(self)
        view.objects_dir = folder
        view._connect(self.env | {"GIT_OBJECT_DIRECTORY": str(folder), "GIT_ALTERNATE_OBJECT_DIRECTORIES": others})
        return view

    def close(self) -> None:
        self.objects.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def store(self) -> Path:
        """Delegit's folder under the git directory, shared by all worktrees. It may not exist yet."""
        return self.common_dir / "delegit"

    def attempt(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, online: bool = False
    ) -> CompletedProcess[bytes]:
        """Run git at the root, whatever comes of it. It can reach the network only if `online`."""
        return process.run(args, self.root, {**self.env, **({} if online else OFFLINE), **(env or {})}, stdin)

    def git(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        online: bool = False,
        ok: Collection[int] = (0,),
    ) -> str:
        """Git's output without its last line end. Any exit code outside `ok` raises GitError."""
        done = self.attempt(*args, stdin=stdin, env=env, online=online)
        if done.returncode not in ok:
            raise GitError(args, decode(done.stderr or done.stdout).strip())
        return decode(done.stdout).removesuffix("\n")

    def records(self, *args: str, env: Mapping[str, str] | None = None) -> list[str]:
        """The output of a command that was given `-z`."""
        return self.git(*args, env=env).split("\0")[:-1]

    def find(self, revision: str) -> Commit | None:
        if revision in self._commits:
            return self._commits[revision]
        found = self.objects.read(revision)
        if found is not None and found.type == "tag":
            found = self.objects.read(f"{found.id}^{{}}")
        if found is None or found.type != "commit" or found.data is None:
            return None
        return self._commits.setdefault(found.id, Commit.parse(found.id, found.data))

    def commit(self, revision: str) -> Commit:
        """Like `find`, but an unknown revision is an error."""
        if (found := self.find(revision)) is not None:
            return found
        if self.find("HEAD") is None and revision.startswith(("HEAD", "@")):
            raise DelegitError("This branch has no commits yet.", "Commit your files first: git add -A && git commit")
        if self.shallow:
            hint = "This clone is shallow, so it may be older than what was fetched: git fetch --unshallow"
        else:
            hint = "Name a commit, branch or tag; `git log --oneline` lists commits."
        raise DelegitError(f"'{revision}' is not a commit in this repository.", hint)

    def commits(self, *selection: str) -> list[Commit]:
        """What `git rev-list` selects, parents first. Pass ids, not text from the user."""
        ids = self.git("rev-list", "--topo-order", "--reverse", *selection, *(() if "--" in selection else ("--",)))
        return [self.commit(id) for id in ids.split()]

    def tree(self, revision: str | None) -> str:
        """The id of a commit's tree, or of a tree. None stands for the empty one."""
        if revision is None:
            return self.empty_tree
        if revision not in self._commits and (found := self.objects.read(revision)) and found.type == "tree":
            return found.id
        return self.commit(revision).tree

    def changes(self, old: str | None, new: str | None) -> list[Change]:
        """The paths that differ between two commits or trees. Any number of calls share one git."""
        return self.objects.changes(self.tree(old), self.tree(new))

    def read(self, revision: str, path: str) -> bytes | None:
        """A file of a commit or tree. None where it is absent or too large."""
        found = self.objects.read(f"{revision}:{path}")
        return found.data if found is not None and found.type == "blob" else None

    def require(self, revision: str, path: str) -> bytes | None:
        """Like `read`, but a file that is listed and cannot be read is an error. The path is at the top level."""
        data = self.read(revision, path)
        if data is None and (tree := self.objects.read(self.tree(revision))):
            listed = any(f"{mode} {path}\0".encode() in (tree.data or b"") for mode in ("100644", "100755"))
            if listed:
                raise DelegitError(f"{path} of {revision[:12]} cannot be read.", MISSING_HINT)
        return data

    def paths(self, revision: str) -> list[str]:
        """Every file of a commit or tree."""
        return self.records("ls-tree", "-r", "-z", "--name-only", "--full-tree", self.tree(revision))

    def merge_base(self, one: str, other: str) -> str | None:
        return self.git("merge-base", one, other, ok=(0, 1)) or None

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.attempt("merge-base", "--is-ancestor", older, newer).returncode == 0

    def branch(self) -> str | None:
        """The full name of the branch that is checked out. None on a detached HEAD."""
        return self.git("symbolic-ref", "-q", "HEAD", ok=(0, 1)) or None

    def refs(self, *prefixes: str) -> dict[str, str]:
        """Full names to ids, for the refs below a prefix such as `refs/delegit/`."""
        lines = self.git("for-each-ref", "--format=%(refname) %(objectname)", *prefixes).split("\n")
        return {name: id for name, _, id in (line.rpartition(" ") for line in lines if line)}

    def setting(self, key: str) -> str | None:
        return self.git("config", "--get", key, ok=(0, 1)) or None

    def git_path(self, name: str) -> Path:
        """Where git keeps `hooks` or the like for this worktree."""
        return Path(self.git("rev-parse", "--path-format=absolute", "--git-path", name))

    def from_root(self, path: str) -> str:
        """A path as the user typed it, from wherever they stand, as a path from the root."""
        folder, name = os.path.split(os.path.normpath(self.root / self.prefix / path))
        for full in (Path(folder, name), Path(folder).resolve() / name, Path(folder, name).resolve()):
            if full.is_relative_to(self.root):
                return full.relative_to(self.root).as_posix()
        raise DelegitError(f"'{path}' is outside the repository.", f"Name a path inside {self.root}.")


def _unusable(cwd: Path, said: str) -> DelegitError:
    if any((folder / ".git").exists() for folder in (cwd, *cwd.parents)):
        return DelegitError(f"git cannot open the repository: {said}")
    return DelegitError(f"{cwd} is not in a git repository.", "Change to one, or start one here with `git init`.")
