"""Repositories as they come."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from delegit.git import Repo
from delegit.git.files import changed_files
from tests.conftest import Sandbox
from tests.steps.samples import ADD, DAMAGING, HONEST, NOTES, ONCE, ROW, TABLE

FILES = {"prices.csv": TABLE, "docs/notes.md": NOTES, "far/away.md": NOTES}
APPEND = ("--exec", f"echo {ROW.strip()} >>prices.csv")
DROP = ("--exec", "grep -v Honey prices.csv >t; mv t prices.csv")


def found(result):
    return [(finding["kind"], finding["base_path"], finding["base_line"]) for finding in result.json["findings"]]


def go_through_everything(repo, cwd="."):
    """check of each kind, a refusal, a landing, accept, undo and gc."""
    assert repo.delegit("check", "--json", cwd=cwd).json["files"] == []
    original = repo.read("prices.csv")
    repo.write({"prices.csv": "".join(line for line in original.splitlines(True) if "Honey" not in line)})
    assert found(repo.delegit("check", "-m", ADD, "--json", cwd=cwd)) == [("lost", "prices.csv", 8)]
    assert repo.delegit("check", "--staged", cwd=cwd).code == 0
    repo.git("add", "prices.csv")
    assert repo.delegit("check", "--staged", "-m", ADD, cwd=cwd).code == 1
    repo.git("reset", "-q", "--hard")
    assert repo.delegit("run", ADD, *DROP, *ONCE, cwd=cwd).code == 1
    for command in (("accept",), ("undo",), ("run", ADD, *APPEND), ("check", "HEAD~", "HEAD"), ("gc",)):
        assert repo.delegit(*command, cwd=cwd).code == 0
    assert repo.git("show", "HEAD:prices.csv").split() == (TABLE + ROW).split()
    assert repo.git("show", "--format=", "--name-only") == "prices.csv"
    assert repo.git("status", "--porcelain") == ""


@pytest.fixture
def origin(repo):
    repo.commit("Start", FILES | {"prices.csv": TABLE.replace("Honey", "Syrup")})
    repo.commit("Rename Syrup to Honey", FILES)
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


def test_sha256(make_repo):
    repo = make_repo("repo", "--object-format=sha256")
    repo.commit("Start", FILES)
    go_through_everything(repo)


def test_reftable(make_repo, monkeypatch, tmp_path):
    for folder in os.get_exec_path():
        git = Path(folder, "git")
        probe = [git, "init", "--ref-format=reftable", tmp_path / "probe"]
        if git.is_file() and subprocess.run(probe, capture_output=True).returncode == 0:
            monkeypatch.setenv("PATH", folder, prepend=os.pathsep)
            break
    else:
        pytest.skip("needs git 2.45 or newer on the PATH")
    repo = make_repo("repo", "--ref-format=reftable")
    repo.commit("Start", FILES)
    go_through_everything(repo)


def test_shallow(origin):
    clone = origin.clone("clone", "--depth=1")
    result = clone.delegit("check", "HEAD~", "HEAD")
    assert result.code == 2
    assert "--unshallow" in result.err
    go_through_everything(clone)


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_is_never_fetched_into_by_check(origin, kind):
    clone = origin.clone("clone", f"--filter={kind}")
    packs = sorted((clone.path / ".git/objects/pack").iterdir())
    assert clone.delegit("check", "HEAD~", "HEAD").code == 2
    assert sorted((clone.path / ".git/objects/pack").iterdir()) == packs
    go_through_everything(clone)


@pytest.mark.parametrize("options", [(), ("--sparse-index",)])
def test_sparse(origin, options):
    clone = origin.clone("clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "--cone", *options, "docs")
    go_through_everything(clone)
    assert not (clone.path / "far").exists()
    assert "sparse checkout" in clone.delegit("run", ADD, "far", *APPEND).err


def test_bare(origin):
    origin.commit(ADD, DAMAGING)
    bare = origin.clone("bare.git", "--bare")
    assert found(bare.delegit("check", "HEAD~", "HEAD", "--json")) == [("lost", "prices.csv", 8)]
    for command in (("check",), ("run", ADD, *APPEND), ("init",)):
        assert "no work tree" in bare.delegit(*command).err


@pytest.mark.parametrize("bare", [False, True])
def test_linked(origin, tmp_path, bare):
    main = origin.clone("bare.git", "--bare") if bare else origin
    tip = main.head
    main.git("worktree", "add", "-qb", "linked", tmp_path / "linked tree")
    go_through_everything(Sandbox(tmp_path / "linked tree"))
    assert main.head == tip


def test_from_a_subfolder(origin):
    go_through_everything(origin, cwd="docs")


def test_index_of_version_4_and_split(origin):
    origin.git("config", "core.splitIndex", "true")
    origin.git("update-index", "--index-version=4", "--split-index")
    go_through_everything(origin)


def test_autocrlf(origin):
    clone = origin.clone("clone", "--config=core.autocrlf=true")
    assert "\r\n" in clone.read("prices.csv")
    go_through_everything(clone)
    assert clone.read("prices.csv") == (TABLE + ROW).replace("\n", "\r\n")


def test_a_clean_filter(origin):
    origin.commit("Filter", {".gitattributes": "*.csv filter=case\n"})
    settings = ("filter.case.smudge=sed s/Cocoa/COCOA/", "filter.case.clean=sed s/COCOA/Cocoa/")
    clone = origin.clone("clone", *(f"--config={setting}" for setting in settings))
    assert "COCOA" in clone.read("prices.csv")
    go_through_everything(clone)


ODD = ["with space", "new\nline", "-dash", ":(top)colon", "[st*r]", "a#b", "tab\t\x1b[2J", "é", "\udcff", "x\n.\ny/.\n"]


def test_odd_file_names(repo, tmp_path):
    names = [f"{name}.csv" for name in ODD if name != "\udcff" or sys.platform == "linux"]
    repo.commit("Start", {name: TABLE.replace("Honey", f"Honey{'y' * n}") for n, name in enumerate(names)})
    each = "for f in ./*.csv ./*/.?.csv; do {}; done"
    drop = each.format('grep -v Honey "$f" >t; mv t "$f"')
    refused = repo.delegit("run", ADD, "--exec", drop, *ONCE, "--json", "--", *names)
    assert {finding["base_path"] for finding in refused.json["steps"][0]["attempts"][0]["findings"]} == set(names)
    assert "\x1b" not in refused.err + repo.delegit("show").out
    assert repo.delegit("accept").code == repo.delegit("check", "HEAD~", "HEAD").code == 0
    assert not any("Honey" in repo.read(name) for name in names)
    assert repo.delegit("undo").code == 0
    assert all("Honey" in repo.read(name) for name in names)


@pytest.mark.parametrize("damage", [None, b"", b"not zlib"])
@pytest.mark.parametrize("name", ["HEAD~:prices.csv", "HEAD~:.delegit.toml", "HEAD~^{tree}"])
def test_a_missing_or_damaged_object_never_passes(repo, name, damage):
    repo.commit("Start", FILES | {".delegit.toml": "floor = 0.9\n"})
    repo.commit(ADD, HONEST)
    id = repo.git("rev-parse", name)
    repo.write({f".git/objects/{id[:2]}/{id[2:]}": None})
    if damage is not None:
        repo.write({f".git/objects/{id[:2]}/{id[2:]}": damage})
    assert repo.delegit("check", "HEAD~", "HEAD").code == 2


def test_a_file_past_the_limit_is_not_read_and_not_passed(origin, monkeypatch):
    origin.commit("Add data", {"big.txt": "line\n" * 999})
    origin.commit(ADD, HONEST | {"big.txt": "line\n" * 998})
    monkeypatch.setattr("delegit.git.objects.MAX_FILE_BYTES", 2000)
    result = origin.delegit("check", "HEAD~", "HEAD", "--json")
    assert result.code == 2
    assert {file["path"]: file["examined"] for file in result.json["files"]} == {
        "big.txt": "unchecked",
        "prices.csv": "read",
    }


def test_links_modes_and_generated_files_as_the_base_marks_them(repo):
    attributes = {".gitattributes": "*.gen linguist-generated\n", "d/.gitattributes": "own.gen -linguist-generated\n"}
    files = ("a.gen", "d/b.gen", "d/own.gen", "late.txt", "link")
    base = repo.commit("Start", attributes | dict.fromkeys(files, "1"))
    repo.write(dict.fromkeys(files, "2") | {".gitattributes": "* linguist-generated=true\n", "link": None})
    (repo.path / "link").symlink_to("a.gen")
    repo.commit("Change")
    with Repo.open(repo.path) as opened:
        _, after = changed_files(opened, base, "HEAD")
    assert [path for path, file in after.items() if file.generated] == ["a.gen", "d/b.gen"]
    assert (after["link"].data, after["link"].mode) == (b"a.gen", 0o120000)
