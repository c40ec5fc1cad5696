"""Kills, full disks and power cuts."""

import errno
import json
import os
import shutil

import pytest

from delegit.git.writer import Writer
from tests.steps.kills import kill_runs
from tests.steps.samples import ADD, HONEST, NOTES, ROW, TABLE, state


def test_a_few_kills_lose_nothing_and_resume_to_the_same_tree(tmp_path):
    ways, _ = kill_runs(tmp_path, 3, seed=5)
    assert ways.total() == 3


class PowerCut(BaseException):
    pass


EDIT = HONEST | {"notes.md": NOTES + "\nGinger is new.\n", "new/ginger.txt": "A root.\n"}


@pytest.fixture
def cut(shop, writes, monkeypatch):
    """Run a step whose fast-forward gets as far as `progress(commit)` takes it."""
    attempt = Writer.attempt

    def run(progress):
        def cut_short(self, repo, *args, **options):
            if args[0] != "merge":
                return attempt(self, repo, *args, **options)
            progress(args[-1])
            raise PowerCut

        with monkeypatch.context() as patch, pytest.raises(PowerCut):
            patch.setattr(Writer, "attempt", cut_short)
            shop.delegit("run", ADD, *writes(EDIT))

    return run


@pytest.mark.parametrize("stage", ["files", "index", "ref"])
def test_a_fast_forward_that_was_cut_short_is_mended(shop, cut, stage):
    def progress(commit):
        if stage == "files":
            shop.write(
                {".git/index.lock": "", "new/ginger.txt": "A root.\n", "notes.md": None, "prices.csv": TABLE[:30]}
            )
        else:
            shop.git("read-tree", "-m", "-u", "HEAD", commit)
            shop.write({".git/refs/heads/main.lock": ""}) if stage == "index" else shop.git(
                "update-ref", "HEAD", commit
            )

    shop.write({"mine.txt": "mine\n"})
    cut(progress)
    assert shop.delegit("run", "--resume").code == 0
    assert shop.git("log", "--format=%s").splitlines() == [ADD, "Start"]
    assert (shop.read("prices.csv"), shop.git("status", "--porcelain")) == (TABLE + ROW, "?? mine.txt")


def test_what_the_user_wrote_after_the_cut_stays(shop, cut):
    cut(lambda _: shop.write({".git/index.lock": "", "prices.csv": TABLE[:30]}))
    shop.write({"notes.md": "My rewrite.\n"})
    assert shop.delegit("run", "--resume").code == 2
    assert (shop.read("notes.md"), shop.read("prices.csv")) == ("My rewrite.\n", TABLE)


def test_what_recovery_replaces_is_kept_and_named(shop, cut):
    cut(lambda _: shop.write(HONEST))
    result = shop.delegit("gc")
    (copy,) = shop.path.glob(".git/delegit/recovered/*/prices.csv")
    assert (shop.read("prices.csv"), copy.read_text()) == (TABLE, TABLE + ROW)
    assert str(copy.parent) in result.err


@pytest.mark.parametrize(
    ("lock", "mine"),
    [(False, TABLE[:30]), (False, ""), (False, None), (True, TABLE.rpartition("108")[0])],
    ids=["cut in a line", "emptied", "deleted", "last row deleted"],
)
def test_an_edit_that_looks_like_half_a_checkout_is_left_alone(shop, cut, lock, mine):
    cut(lambda _: shop.write({".git/index.lock": ""} if lock else {}))
    shop.write({"prices.csv": mine})
    before = state(shop)
    assert ("prices.csv" in shop.delegit("gc").err, state(shop)) == (True, before)


@pytest.mark.parametrize("reset", ["--soft", "--mixed"])
def test_a_step_that_landed_and_was_reset_is_not_taken_for_half_landed(shop, cut, reset):
    cut(lambda _: None)
    shop.git("merge", "--ff-only", json.loads(shop.read(".git/delegit/landing.json"))["commit"])
    shop.git("reset", reset, "HEAD~")
    before = state(shop)
    assert (shop.delegit("gc").code, state(shop)) == (0, before)


@pytest.mark.parametrize("command", [("gc",), ("run", "--resume"), ("restore", "HEAD")])
def test_a_dry_run_writes_nothing(shop, cut, command):
    def files():
        return {path: path.read_bytes() for path in shop.path.rglob("*") if path.is_file()}

    shop.commit("Copy the prices", {"copy.csv": TABLE})
    shop.commit("Sort the rows", {"copy.csv": TABLE.replace("4.20", "4.02")})
    cut(lambda _: shop.write(HONEST))
    before = files()
    assert (shop.delegit(*command, "--dry-run").code, files()) == (0, before)


def test_a_fast_forward_that_fails_halfway_is_taken_back_at_once(shop, writes):
    """The filter stands in for a disk that fills up between two files of the user's checkout."""
    shop.commit("Filter", {".gitattributes": "prices.csv filter=full\n"})
    shop.script(".git/smudge", f'text=$(cat); case "$PWD $text" in "{shop.path} "*Ginger*) exit 1;; esac; echo "$text"')
    for key, value in {"smudge": shop.path / ".git/smudge", "clean": "cat", "required": "true"}.items():
        shop.git("config", f"filter.full.{key}", value)
    before = state(shop)
    assert (shop.delegit("run", ADD, *writes(EDIT)).code, state(shop)) == (2, before)
    assert shop.git("status", "--porcelain") == ""


def test_someone_elses_index_lock_is_left_alone(shop, writes):
    before = state(shop)
    result = shop.delegit("run", ADD, *writes(HONEST, then=f"touch '{shop.path}/.git/index.lock'"))
    assert (result.code, state(shop)) == (2, before)
    assert (shop.path / ".git/index.lock").exists()


@pytest.mark.parametrize("writes_left", range(4))
def test_a_disk_that_fills_at_any_write_of_state(shop, writes, plan, monkeypatch, writes_left):
    left = iter(range(writes_left))

    def fsync(_):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    arguments = ("run", *plan(ADD), *writes(HONEST))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        result = shop.delegit(*arguments)
    assert result.code == 2
    assert "No space left" in result.err
    assert shop.delegit(*(("run", "--resume") if writes_left else arguments)).code == 0
    assert shop.git("log", "--format=%s").splitlines() == [ADD, "Start"]


def test_a_worktree_that_vanished_is_made_again(shop, writes, monkeypatch):
    monkeypatch.setattr("delegit.git.worktree._WORTH_KEEPING", 0)
    assert shop.delegit("run", ADD, "--exec", 'rm -rf "$PWD"', "--retries", "0").code == 1
    shutil.rmtree(shop.git("worktree", "list", "--porcelain").split("worktree ")[-1].split("\n")[0])
    assert shop.delegit("run", ADD, *writes(HONEST)).code == 0
    assert shop.delegit("gc").code == 0
