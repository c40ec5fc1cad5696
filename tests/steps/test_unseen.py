"""What git passes over in silence: ignored output and folders that cannot be read."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.steps.samples import ADD, HONEST, HONEY, ONCE, TABLE, state

WITHOUT = {"prices.csv": TABLE.replace(HONEY, "")}


@pytest.mark.parametrize(
    ("instruction", "edit"),
    [
        ("Archive the Honey row and remove it", WITHOUT | {"build/old.csv": HONEY}),
        ("Archive the Honey row as JSON and remove it", WITHOUT | {"build/a/b.json": '[[107, "Honey", 7.45, 22]]'}),
        ("Remove the Honey row, and keep it in old.gz", WITHOUT | {"build/old.gz": b"\x1f\x8b\x08"}),
        ("Move prices.csv out of the way", {"prices.csv": None, "build/p.csv": TABLE}),
    ],
)
def test_content_that_moved_to_an_ignored_file_does_not_land_as_a_deletion(shop, writes, instruction, edit):
    before = state(shop)
    result = shop.delegit("run", instruction, *ONCE, *writes(edit))
    assert (result.code, state(shop)) == (1, before)
    assert "build/" in result.out and "which git ignores" in result.out


def test_so_it_is_with_an_included_file(shop, writes):
    shop.commit("Include", {".worktreeinclude": ".env\n", ".env": "A=1\n"})
    result = shop.delegit("run", "Remove the Honey row", *ONCE, *writes(WITHOUT | {".env": f"A=1\nB={HONEY}"}))
    assert result.code == 1 and ".env, which git ignores" in result.out


def test_other_ignored_output_is_named_and_caches_are_not(shop, writes):
    output = {"build/prices.bak": TABLE, "build/__pycache__/a.pyc": "x"}
    result = shop.delegit("run", "Remove the Honey row", *writes(WITHOUT | output), "--json")
    (notice,) = result.json["notices"]
    assert result.code == 0 and notice.endswith("not kept: build/prices.bak")


def as_a_user(repo, *args):
    """Root reads every folder, unless it gives that right up."""
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root cannot be kept out of a folder here")
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    return subprocess.run(
        [*drop, sys.executable, "-m", "delegit", *args], cwd=repo.path, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("folder", "mode", "code"), [("data", 0, 2), ("data", 0o444, 2), ("new/inner", 0, 2), ("build", 0, 0)]
)
def test_a_folder_that_cannot_be_read_is_not_taken_for_unchanged(shop, folder, mode, code):
    shop.commit("Add data", {"data/prices.csv": TABLE})
    shop.write({f"{folder}/prices.csv": "id\n"})
    (shop.path / folder).chmod(mode)
    done = as_a_user(shop, "check")
    (shop.path / folder).chmod(0o755)
    assert (done.returncode, f"{folder} cannot be read" in done.stderr) == (code, bool(code))


def test_a_step_that_leaves_a_folder_unreadable_does_not_land_in_part(shop, writes):
    tip = shop.commit("Add data", {"data/a.txt": "a\n"})
    done = as_a_user(shop, "run", ADD, *writes(HONEST | {"data/a.txt": "b\n"}, then="chmod 0 data"))
    assert (done.returncode, shop.head) == (2, tip)


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_no_score_is_given_for_a_file_that_was_not_checked(shop, monkeypatch, form):
    monkeypatch.setattr("delegit.git.objects.MAX_FILE_BYTES", 1000)
    shop.commit("Grow", {"prices.csv": TABLE * 9})
    shop.write({"prices.csv": TABLE * 8})
    result = shop.delegit("check", "--format", form)
    assert result.code == 2 and "not checked" in result.out and "100%" not in result.out
