"""The private worktree is fit to work in, and nothing of it leaks."""

import shutil
from pathlib import Path

import pytest

from delegit.delegates.command import CommandDelegate
from delegit.git import Repo
from delegit.steps.plan import Options, Step
from delegit.steps.runner import Runner
from tests.conftest import Sandbox
from tests.steps.samples import ADD, DAMAGING, HONEST, ONCE, TABLE, state


def test_included_files_are_there_and_never_committed(shop, writes):
    shop.commit("Include", {".worktreeinclude": ".env\nuntracked.txt\n"})
    shop.write({".env": "SECRET=1\n", "untracked.txt": "u\n", "build/big": "b\n"})
    probe = "test -f .env && test ! -e untracked.txt && test ! -e build"
    edit = writes(HONEST | {".gitignore": ".env\nbuild/\n!.env\n"}, then=f"{probe} && git add -f .env")
    assert shop.delegit("run", ADD, *edit, "--check", probe, *ONCE).code == 0
    assert ".env" not in shop.git("ls-files").split()
    assert shop.read(".env") == "SECRET=1\n"


def test_setup_runs_once_and_what_it_makes_stays_uncommitted(shop, writes, plan):
    setup = "mkdir -p build lib; echo x >>build/dep; echo y >'lib/[tool] *'"
    check = "test $(cat build/dep) = x && test -f 'lib/[tool] *'"
    edit = writes(HONEST, {"lib/mint.txt": "Mint.\n"})
    assert shop.delegit("run", *plan(ADD, "Add a file on mint", setup=setup, check=check), *edit, *ONCE).code == 0
    assert shop.git("ls-files", "lib", "build") == "lib/mint.txt"


def test_a_failing_setup_stops_before_the_delegate(shop, writes, plan):
    edit = writes(HONEST)
    result = shop.delegit("run", *plan(ADD, setup="echo no compiler; false"), *edit)
    assert (result.code, edit.prompts) == (2, [])
    assert "no compiler" in result.err


def test_litter_is_not_committed(shop, writes):
    edit = writes(HONEST | {".aider.chat.history.md": "x", ".aider.tags/cache": "x"})
    with Repo.open(shop.path) as repo, Runner(repo, CommandDelegate(edit.command, (".aider*",))) as runner:
        assert runner.step(Step(ADD)).landed
    assert shop.git("show", "--format=", "--name-only") == "prices.csv"


def test_without_the_gate_damage_lands_and_is_not_excused(shop, writes):
    delegate = CommandDelegate(writes(DAMAGING).command)
    with Repo.open(shop.path) as repo, Runner(repo, delegate, Options(gate=False)) as runner:
        assert runner.step(Step(ADD)).commit == shop.head
    assert shop.delegit("check", "HEAD~", "HEAD").code == 1


def test_submodules_are_present_and_work_inside_them_is_not_dropped(shop, make_repo, writes):
    library = make_repo("library")
    library.commit("Start", {"lib.txt": "library\n"})
    shop.git("submodule", "add", "-q", library.path, "lib")
    shop.commit("Add the library")
    shutil.rmtree(library.path)
    config = shop.read(".git/config")
    for inside in ("echo x >>lib/lib.txt", "git -C lib commit -qm x --allow-empty"):
        assert "nested repository lib" in shop.delegit("run", ADD, *writes(HONEST, then=inside), *ONCE).out
    assert shop.delegit("run", ADD, *writes(HONEST), "--check", "grep -q library lib/lib.txt").code == 0
    assert (shop.read(".git/config"), shop.git("status", "--porcelain")) == (config, "")


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_lfs_files_are_present_judged_and_stored_as_pointers(repo, writes):
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.csv")
    repo.commit("Start", {"prices.csv": TABLE})
    edit = writes({}, then="grep -v Honey prices.csv >t; mv t prices.csv; echo 109,Ginger,2.15,27 >>prices.csv")
    assert repo.delegit("run", ADD, *edit).code == 0
    assert "Delegit-Repaired" in repo.message()
    assert repo.read("prices.csv") == HONEST["prices.csv"]
    assert repo.git("show", "HEAD:prices.csv").startswith("version https://git-lfs")


def test_a_large_worktree_is_parked_and_only_its_own_repository_reuses_it(shop, writes, monkeypatch, tmp_path):
    monkeypatch.setattr("delegit.git.worktree._WORTH_KEEPING", 0)
    edit = writes(DAMAGING | {"build/stale": "x"}, HONEST, then=f"pwd >>'{tmp_path}/places'")
    shop.delegit("run", ADD, *edit, *ONCE)
    copy = Sandbox(shutil.copytree(shop.path, tmp_path / "copy"))
    assert copy.delegit("run", ADD, *edit).code == 0
    assert shop.delegit("run", ADD, *edit, "--check", "test ! -e build").code == 0
    first, copied, again = (tmp_path / "places").read_text().splitlines()
    assert first == again != copied
    assert shop.git("branch", "--format=%(refname)") == "refs/heads/main"
    assert shop.delegit("gc", "--json").json["worktrees"] == copy.delegit("gc", "--json").json["worktrees"] == 1
    assert not Path(first).exists()


@pytest.mark.parametrize("per_worktree", ["false", "true"])
def test_core_worktree_never_aims_a_step_at_the_users_files(shop, writes, per_worktree):
    shop.git("config", "core.worktree", shop.path)
    shop.git("config", "extensions.worktreeConfig", per_worktree)
    shop.write({"untracked.txt": "mine\n", "notes.md": "mine\n"})
    before = state(shop)
    assert shop.delegit("run", ADD, *writes(DAMAGING), *ONCE).code == (2 if per_worktree == "true" else 1)
    assert state(shop) == before


def test_a_parked_worktree_follows_the_users_sparse_checkout(shop, writes, monkeypatch):
    monkeypatch.setattr("delegit.git.worktree._WORTH_KEEPING", 0)
    shop.commit("Add folders", {"a/a.txt": "a\n", "b/b.txt": "b\n"})
    for folder in "ab":
        shop.git("sparse-checkout", "set", "--cone", folder)
        assert shop.delegit("run", "Add a file", folder, *writes({f"{folder}/new.txt": "new\n"})).code == 0
    shop.delegit("gc")


def test_a_branch_named_delegit_is_no_obstacle(shop, writes):
    shop.git("switch", "-qc", "delegit")
    assert shop.delegit("run", ADD, *writes(HONEST)).code == 0


def test_variables_of_a_calling_hook_do_not_misdirect_the_step(shop, writes, monkeypatch):
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    before = shop.git("ls-files", "--stage")
    assert shop.delegit("run", ADD, *writes(DAMAGING, then="git add -A"), *ONCE).code == 1
    assert shop.git("ls-files", "--stage") == before
