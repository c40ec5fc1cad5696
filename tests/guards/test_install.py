"""Installing harms nothing, and uninstalling gives back exactly what was there."""

import os
import shutil

import pytest

from delegit.guards import shims
from tests.conftest import Sandbox
from tests.guards.books import DAMAGED, HONEST, branch, diverge

EVERYTHING = ("--commits", "--pre-push", "--pre-receive", "--no-ff", "main", "--agent", "claude", "--agent", "codex")


def contents(folder):
    def describe(path):
        return os.readlink(path) if path.is_symlink() else (path.stat().st_mode, path.is_file() and path.read_bytes())

    return {path: describe(path) for path in folder.rglob("*")}


def covered(repo):
    return {route["id"] for route in repo.delegit("hook", "status", "--json").json["routes"] if route["covered"]}


def merge(repo, books):
    branch(repo, books)
    diverge(repo)
    return repo.git("merge", "--no-edit", "feature", check=False)


def test_install_is_idempotent_and_uninstall_exact(shop):
    shop.script(".git/hooks/commit-msg", "true")
    shop.script("scripts/push", "true")
    (shop.path / ".git/hooks/pre-push").symlink_to("../../scripts/push")
    (shop.path / ".git/hooks/pre-commit").symlink_to("commit-msg")
    (shop.path / ".git/hooks/post-merge").symlink_to("commit-msg")
    shop.write({".git/hooks/pre-receive": b"\xffnot executable", ".claude/settings.json": '{ "model":"opus" }'})
    shop.git("config", "branch.main.mergeOptions", "--log")
    original = contents(shop.path)

    assert shop.delegit("hook", "install", *EVERYTHING).code == 0
    installed = contents(shop.path)
    assert shop.git("config", "branch.main.mergeOptions") == "--log --no-ff"
    for options in (EVERYTHING, ()):
        assert shop.delegit("hook", "install", *options).code == 0
        assert contents(shop.path) == installed

    assert shop.delegit("hook", "uninstall").code == 0
    assert contents(shop.path) == original
    assert "Nothing" in shop.delegit("hook", "uninstall").out


def test_a_chained_hook_keeps_its_name_neighbours_and_veto(shop):
    shop.write({".git/hooks/library": 'note() { echo "$@" >> .git/log; }\n'})
    shop.script(".git/hooks/commit-msg", '. "$(dirname "$0")/library"; note "${0##*/}" "$1"; test ! -e veto')
    (shop.path / ".git/hooks/pre-commit").symlink_to("commit-msg")
    assert "commit-msg still runs" in shop.delegit("hook", "install").out
    diverge(shop)
    assert shop.read(".git/log") == "pre-commit \ncommit-msg .git/COMMIT_EDITMSG\n"
    shop.write({"veto": ""})
    assert shop.git("commit", "--allow-empty", "-m", "Nothing", check=False).returncode == 1


def test_a_hook_written_over_ours_is_chained_in_turn_and_none_is_lost(shop):
    shop.script(".git/hooks/commit-msg", "echo first")
    shop.delegit("hook", "install")
    shop.script(".git/hooks/commit-msg", "echo second")
    assert "resolution" not in covered(shop)
    done = shop.delegit("hook", "install")
    assert (done.code, "hooks.before-delegit" in done.err) == (2, True)
    shop.delegit("hook", "uninstall")
    assert "second" in shop.read(".git/hooks/commit-msg")
    assert "first" in shop.read(".git/hooks.before-delegit/commit-msg")


def test_hooks_path_is_respected_and_cleared_even_after_it_changed(shop):
    folder = shop.path.parent / "my hooks" / "git"
    shop.git("config", "core.hooksPath", folder)
    shop.delegit("hook", "install", cwd=".")
    assert merge(shop, DAMAGED).returncode != 0
    shop.git("config", "--unset", "core.hooksPath")
    assert covered(shop) == set()
    shop.delegit("hook", "uninstall")
    assert not folder.parent.exists()


def test_an_install_from_a_linked_worktree_covers_the_main_one(shop):
    linked = Sandbox(shop.path.parent / "linked")
    shop.git("worktree", "add", "-q", linked.path)
    linked.delegit("hook", "install")
    assert covered(shop) == {"merge", "resolution", "fast-forward"}


@pytest.mark.parametrize(
    ("folder", "script", "owner", "wire"),
    [
        (".husky/_", '. "$(dirname "$0")/h"', "husky", ".husky/commit-msg"),
        (".git/hooks", 'call_lefthook run "commit-msg" "$@"', "lefthook", "lefthook.yml"),
        ("githooks", "true", "the repository", "githooks/commit-msg"),
    ],
)
def test_files_of_a_hook_manager_are_never_touched(shop, folder, script, owner, wire):
    shop.script(f"{folder}/commit-msg", script)
    shop.commit("Add hooks") if owner == "the repository" else None
    shop.git("config", "core.hooksPath", folder)
    done = shop.delegit("hook", "install")
    assert (done.code, owner in done.err, wire in done.err) == (2, True, True)
    assert shop.read(f"{folder}/commit-msg") == f"#!/bin/sh\n{script}\n"
    assert "resolution" not in covered(shop)
    shop.script(wire, done.err.split("for commit-msg: ")[1].splitlines()[0])
    assert "resolution" in covered(shop)


def test_status_reads_what_is_really_there(shop, make_repo):
    assert covered(shop) == set()
    shop.delegit("hook", "install", *EVERYTHING)
    assert {route["id"] for route in shop.delegit("hook", "status", "--json").json["routes"]} - covered(shop) == {
        "gemini",
        "copilot",
        "cursor",
    }
    (shop.path / ".git/hooks/pre-push").chmod(0o644)
    assert "not covered: delegit hook install --pre-push" in shop.delegit("hook", "status").out
    server = make_repo("server.git", "--bare")
    server.delegit("hook", "install")
    assert covered(server) == {"receive"}


@pytest.mark.parametrize("fault", ["missing", "crashing", "misconfigured"])
def test_a_hook_that_cannot_check_says_so_and_locks_nobody_out(shop, monkeypatch, fault):
    if fault == "misconfigured":
        shop.commit("Set a limit", {".delegit.toml": "[hooks]\nmax_comits = 5\n"})
        assert "max_commits" in shop.delegit("hook", "status").out
    else:
        scripts = Sandbox(shop.path.parent / "it's a venv")
        monkeypatch.setattr(shims, "scripts_folder", lambda: str(scripts.path))
        folders = (each for each in os.get_exec_path() if not shutil.which("delegit", path=each))
        monkeypatch.setenv("PATH", os.pathsep.join(folders))
    if fault == "crashing":
        scripts.script("delegit", "echo ModuleNotFoundError >&2; exit 1")
    shop.delegit("hook", "install")
    shop.git("config", "delegit.strict", "true")
    done = merge(shop, HONEST)
    assert (done.returncode != 0, "NOT checked" in done.stderr, "delegit.strict false" in done.stderr) == (True,) * 3
    shop.git("config", "delegit.strict", "false")
    done = shop.git("commit", "--no-edit", check=False)
    assert (done.returncode, "NOT checked" in done.stderr) == (0, True)


def test_bad_requests_change_nothing(shop, make_repo):
    shop.git("config", "core.hooksPath", os.devnull)
    server = make_repo("server.git", "--bare")
    original = contents(shop.path.parent)
    for repo, options in [
        (shop, ()),
        (shop, ("--no-ff", "a..b")),
        (server, ("--commits",)),
        (server, ("--agent", "claude")),
    ]:
        assert repo.delegit("hook", "install", *options).code == 2
    assert contents(shop.path.parent) == original


def test_the_status_says_that_damage_is_refused_and_not_merges(repo):
    repo.commit("Start")
    lines = [line for line in repo.delegit("hook", "install", *EVERYTHING).out.splitlines() if "✓" in line]
    assert len(lines) == 9
    assert all("  damage is " in line for line in lines)
