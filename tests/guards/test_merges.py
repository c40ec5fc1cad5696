"""Real git, through every way in which a merge enters a branch."""

import shutil

import pytest

from tests.conftest import Sandbox
from tests.guards.books import ASKED, BOOKS, DAMAGED, HONEST, LOST, NOTES, ROWS, branch, diverge, offered

OURS = BOOKS + "121,Persuasion,Jane Austen,7.25\n"
OUR_ROW = OURS.removeprefix(BOOKS)

both = pytest.mark.parametrize("books", [HONEST, DAMAGED], ids=["honest", "damaging"])


def assert_outcome(repo, done, before, books):
    if books == HONEST:
        assert (done.returncode, "delegit" in done.stderr) == (0, False), done.stderr
        assert repo.head != before
    else:
        assert done.returncode != 0
        assert repo.head == before
        assert all(
            word in done.stderr for word in ("delegit refused", "books.csv", LOST, "Delegit-Allow", "--no-verify")
        )


def conflict(repo, books):
    branch(repo, books)
    before = repo.commit("Add Persuasion", {"books.csv": OURS})
    assert "CONFLICT" in repo.git("merge", "feature", check=False).stdout
    return before


@both
def test_merge_commit(guarded, books):
    culprit = branch(guarded, books)
    before = diverge(guarded)
    done = guarded.git("merge", "--no-edit", "feature", check=False)
    assert_outcome(guarded, done, before, books)
    assert (f"{culprit[:7]} {ASKED}" in done.stderr) == (books == DAMAGED)


@pytest.mark.parametrize("books", [DAMAGED, HONEST.replace("19.50", "91.50")], ids=["lost", "altered"])
def test_plain_commit_after_the_veto_is_refused_until_the_damage_is_mended(guarded, books):
    branch(guarded, books)
    before = diverge(guarded)
    guarded.git("merge", "--no-edit", "feature", check=False)
    assert "delegit refused" in guarded.git("commit", "--no-edit", check=False).stderr
    assert guarded.head == before
    guarded.write({"books.csv": HONEST})
    guarded.git("commit", "-a", "--no-edit")
    assert guarded.head != before


@both
def test_conflicted_merge(guarded, books):
    before = conflict(guarded, books)
    guarded.write({"books.csv": books + OUR_ROW})
    assert_outcome(guarded, guarded.git("commit", "-a", "--no-edit", check=False), before, books)


@pytest.mark.parametrize("resolution", [DAMAGED + OUR_ROW, HONEST, OURS], ids=["a bystander", "our side", "their side"])
def test_damage_made_in_the_resolution(guarded, shell, resolution):
    before = conflict(guarded, HONEST)
    guarded.write({"books.csv": resolution})
    done = shell(guarded, "git add books.csv && git merge --continue")
    assert (done.returncode != 0, guarded.head) == (True, before)
    assert "in the resolution" in done.stderr


@both
def test_squash(guarded, books):
    branch(guarded, books)
    before = diverge(guarded)
    assert "delegit" not in guarded.git("merge", "--squash", "feature", check=False).stderr
    assert_outcome(guarded, guarded.git("commit", "-m", "Update the shop", check=False), before, books)


@both
def test_pull(shop, books):
    clone = shop.clone("clone")
    clone.delegit("hook", "install")
    shop.commit(ASKED, {"books.csv": books})
    before = diverge(clone)
    assert_outcome(clone, clone.git("pull", "--no-rebase", "--no-edit", check=False), before, books)


@both
def test_octopus(guarded, books):
    guarded.git("switch", "-qc", "other")
    guarded.commit("Add the address", {"address.txt": "1 High Street\n"})
    guarded.git("switch", "-q", "main")
    branch(guarded, books)
    before = diverge(guarded)
    assert_outcome(guarded, guarded.git("merge", "--no-edit", "other", "feature", check=False), before, books)


def test_merge_in_a_linked_worktree(guarded):
    branch(guarded, DAMAGED)
    linked = Sandbox(guarded.path.parent / "linked")
    guarded.git("worktree", "add", "-qb", "side", linked.path)
    before = diverge(linked)
    assert_outcome(linked, linked.git("merge", "--no-edit", "feature", check=False), before, DAMAGED)


def test_merge_of_a_tag_concluded_from_a_subfolder(guarded, shell):
    guarded.git("tag", "-am", "Release", "v1", branch(guarded, DAMAGED))
    before = diverge(guarded)
    done = shell(guarded, "mkdir sub && cd sub && git merge --no-commit v1 && git commit -v")
    assert_outcome(guarded, done, before, DAMAGED)


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_kinds_of_repository(make_repo, shell, option):
    repo = make_repo()
    if shell(repo, f"rm -rf .git && git init {option}").returncode:
        pytest.skip("needs a newer git")
    before = repo.commit("Start the shop", {"books.csv": BOOKS})
    repo.delegit("hook", "install")
    branch(repo, DAMAGED)
    assert_outcome(repo, shell(repo, "git merge --squash feature && git commit"), before, DAMAGED)
    assert LOST in shell(repo, "git reset --merge && git merge feature").stderr


def test_honest_fast_forward_is_silent(guarded):
    branch(guarded, HONEST)
    assert guarded.git("merge", "-q", "feature", check=False).stderr == ""


@pytest.mark.parametrize("command", ["git merge origin/main", "git pull --rebase"])
def test_damaging_fast_forward_is_reported_with_an_undo_that_keeps_uncommitted_work(shop, shell, command):
    clone = shop.clone("clone")
    clone.delegit("hook", "install")
    before = clone.head
    branch(shop, DAMAGED)
    shop.git("merge", "--no-ff", "--no-edit", "feature")  # a merge on top of the old tip is still a fast-forward
    clone.git("fetch")
    said = shell(clone, command).stderr
    assert (clone.head, LOST in said) == (shop.head, True)
    clone.write({"notes.md": "unsaved"})
    assert shell(clone, offered(said, "Undo it")).returncode == 0
    assert (clone.head, clone.read("books.csv"), clone.read("notes.md")) == (before, BOOKS, "unsaved")


@both
def test_no_ff_sends_a_fast_forward_through_the_gate(shop, books):
    shop.delegit("hook", "install", "--no-ff", "main")
    branch(shop, books)
    before = shop.head
    assert_outcome(shop, shop.git("merge", "--no-edit", "feature", check=False), before, books)


@pytest.mark.parametrize(
    "commits",
    [
        [(ASKED, DAMAGED), ("Put back a row", HONEST)],
        [("Remove book 107", BOOKS.replace(ROWS[7], "")), (ASKED, DAMAGED)],
        [(f"{ASKED}\n\nDelegit-Version: 1\nDelegit-Accepted: Test", DAMAGED)],
    ],
    ids=["repaired", "asked for", "accepted"],
)
def test_what_incoming_commits_account_for_does_not_block(guarded, commits):
    guarded.git("switch", "-qc", "feature")
    for message, books in commits:
        guarded.commit(message, {"books.csv": books})
    guarded.git("switch", "-q", "main")
    before = diverge(guarded)
    assert_outcome(guarded, guarded.git("merge", "--no-edit", "feature", check=False), before, HONEST)


def test_a_branch_cannot_loosen_the_gate_for_itself(guarded):
    guarded.git("switch", "-qc", "feature")
    guarded.commit("Ignore the table in .delegit.toml", {".delegit.toml": 'ignore = ["books.csv"]\n'})
    guarded.commit(ASKED, {"books.csv": DAMAGED})
    guarded.git("switch", "-q", "main")
    before = diverge(guarded)
    assert_outcome(guarded, guarded.git("merge", "--no-edit", "feature", check=False), before, DAMAGED)


@pytest.mark.parametrize("option", ["", " --no-edit"])
def test_the_offered_trailer_lets_a_merge_through_on_record(guarded, shell, option):
    before = conflict(guarded, DAMAGED)
    guarded.write({"books.csv": DAMAGED + OUR_ROW})
    said = shell(guarded, "git add . && git commit").stderr
    assert_outcome(guarded, shell(guarded, offered(said, "If it is meant") + option), before, HONEST)
    assert guarded.delegit("hook", "incoming", before).code == 0


@pytest.mark.parametrize("merge", ["git merge --no-edit feature", "git merge --squash feature && git commit"])
def test_the_offered_way_back_leaves_no_trace(guarded, shell, merge):
    branch(guarded, DAMAGED)
    before = diverge(guarded)
    assert shell(guarded, offered(shell(guarded, merge).stderr, "Back out")).returncode == 0
    assert (guarded.head, guarded.git("status", "--porcelain")) == (before, "")


def test_a_merge_let_through_with_no_verify_is_not_reported_afterwards(guarded):
    branch(guarded, DAMAGED)
    diverge(guarded)
    done = guarded.git("merge", "-q", "--no-edit", "--no-verify", "feature", check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_ordinary_commits_are_left_alone_even_after_an_abandoned_squash(guarded):
    branch(guarded, HONEST)
    guarded.git("merge", "--squash", "feature")
    guarded.git("restore", "--staged", "--worktree", ".")
    guarded.commit("Tidy", {"notes.md": ""})
    guarded.commit(ASKED, {"books.csv": DAMAGED})


@both
def test_ordinary_commits_are_judged_on_request(shop, books):
    shop.delegit("hook", "install", "--commits")
    before = shop.head
    shop.write({"books.csv": books, "notes.md": ""})
    assert_outcome(shop, shop.git("commit", "-m", ASKED, "books.csv", check=False), before, books)


@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps")
def test_an_amended_commit_is_judged_as_a_whole(shop):
    before = shop.commit(ASKED, {"books.csv": HONEST + OUR_ROW})
    shop.delegit("hook", "install", "--commits")
    shop.write({"books.csv": HONEST})
    assert_outcome(shop, shop.git("commit", "-a", "--amend", "--no-edit", check=False), before, HONEST)


def test_commits_past_the_limit_are_reported_as_not_checked(guarded):
    guarded.commit("Set a limit", {".delegit.toml": "[hooks]\nmax_commits = 1\n"})
    guarded.git("switch", "-qc", "feature")
    guarded.commit(ASKED, {"books.csv": DAMAGED})
    diverge(guarded)
    guarded.git("switch", "-q", "main")
    done = guarded.git("merge", "--no-ff", "--no-edit", "feature", check=False)
    assert (done.returncode, "NOT checked: 1 older commit" in done.stderr) == (0, True)
    assert guarded.delegit("hook", "incoming", "HEAD~1").code == 2


def test_a_step_of_delegit_run_is_not_judged_again(shop):
    shop.script(".git/hooks/post-merge", "touch .git/landed")
    shop.delegit("hook", "install", "--commits", "--no-ff", "main")
    shop.script(".git/hooks/delegit-spy/delegit", 'touch "$HOME/called"')
    before = shop.head
    (shop.path.parent / "new.md").write_text(NOTES + "\nIt closes at 17.\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(shop.path / ".git/hooks/delegit-spy"), prepend=":")
        done = shop.delegit("run", "Add the closing time", "--exec", f"cp '{shop.path.parent}/new.md' notes.md")
    assert (done.code, shop.git("rev-parse", "HEAD^@")) == (0, before)
    assert (shop.path / ".git/landed").exists()
    assert not (shop.path.home() / "called").exists()


def test_a_squash_records_what_its_commits_asked_for_so_that_later_checks_agree(guarded):
    guarded.git("switch", "-qc", "feature")
    guarded.commit("Remove book 107", {"books.csv": BOOKS.replace(ROWS[7], "")})
    guarded.git("switch", "-q", "main")
    guarded.git("merge", "--squash", "feature")
    assert "added to the message" in guarded.git("commit", "-m", "Add the new titles", check=False).stderr
    assert [guarded.delegit(*args).code for args in (("check", "HEAD^!"), ("hook", "incoming", "HEAD~"))] == [0, 0]


def test_a_branch_may_delete_a_function_that_it_added(guarded):
    kept, added = "def total(rows):\n    return sum(rows)\n", "\n\ndef mean(rows):\n    return sum(rows) / len(rows)\n"
    guarded.commit("Add total", {"sums.py": kept})
    guarded.git("switch", "-qc", "feature")
    guarded.commit("Add mean", {"sums.py": kept + added})
    guarded.commit(ASKED, {"sums.py": kept, "books.csv": HONEST})
    guarded.git("switch", "-q", "main")
    before = diverge(guarded)
    assert_outcome(guarded, guarded.git("merge", "--no-edit", "feature", check=False), before, HONEST)


@pytest.mark.parametrize(
    ("command", "is_kept"),
    [
        ("git commit -aF ../message", True),
        ("git commit -aeF ../message", False),
        ("git -c commit.cleanup=strip commit -aF ../message", False),
        ("git -c commit.cleanup=whitespace commit -aeF ../message", True),
        ("git commit --cleanup=strip -aF ../message", False),
        ("git commit --cleanup scissors -aeF ../message", True),
    ],
)
def test_the_message_is_read_as_git_will_store_it(shop, shell, command, is_kept):
    shop.delegit("hook", "install", "--commits")
    shop.write({"books.csv": DAMAGED, "../message": f"{ASKED}\n\n#12: Remove book 107\n"})
    assert (shell(shop, command).returncode == 0) == is_kept
