"""`delegit review`, with flags and in a terminal."""

import os
import shlex
import subprocess
import sys

import pytest

from tests.history.stock import NEW, START, culprits, save, swapped, table, without

ASKED = "Add the lantern row"
HONEST = [*START, NEW[0]]
DAMAGED = swapped(without(HONEST, "rope"), "88.75", "88.57")  # item 1 is the compass, and item 2 the rope
CODE = """\
def login(user):
    timeout = 30
    session = connect(user, timeout)
    return session


def logout(session):
    session.flush()
    session.close()
"""


@pytest.fixture(autouse=True)
def good(repo):
    return repo.commit("Start", {"stock.csv": table(START), "auth.py": CODE})


@pytest.fixture
def refuse(repo, sealed):
    def run(rows=DAMAGED, instruction=ASKED, *options):
        (sealed / "edit").write_text(table(rows))
        result = repo.delegit("run", instruction, "--retries", 0, "--exec", "cp ~/edit stock.csv", *options)
        assert result.code == 1
        return result

    return run


def number(repo, word, *args):
    items = repo.delegit("review", *args, "--json").json["items"]
    return next(item["number"] for item in items if word in f"{item['before']}{item['after']}")


class TestARefusedAttempt:
    def test_one_finding_is_kept_and_one_put_back(self, repo, good, refuse):
        assert "delegit review 1" in refuse().out
        assert repo.delegit("review", "--keep", 2, "--put-back", "errors").code == 0
        assert repo.read("stock.csv") == table(without(HONEST, "rope"))
        assert repo.message().count("Delegit-Allow: lost:stock.csv#") == 1 and "Accepted" not in repo.message()
        assert repo.delegit("log").code == 0 and culprits(repo, good) == []
        assert "landed already" in repo.delegit("review", "1-1", "--keep", "all").err

    def test_a_skipped_error_lands_nothing_and_the_other_choices_are_saved(self, repo, good, refuse):
        refuse()
        assert (repo.delegit("review", 1, "--put-back", 1).code, repo.head) == (1, good)
        assert repo.delegit("review", 1, "--put-back", "errors").code == 0
        assert repo.read("stock.csv") == table(HONEST)

    def test_a_row_goes_back_where_the_sort_puts_it(self, repo, refuse):
        refuse(sorted(without(START, "kettle")), "Sort the rows by item")
        assert repo.delegit("review", "--put-back", "errors").code == 0
        assert repo.read("stock.csv") == table(sorted(START))

    def test_the_steps_checks_still_run(self, repo, good, refuse):
        refuse(DAMAGED, ASKED, "--check", "grep -q rope stock.csv")
        result = repo.delegit("review", "--keep", "all")
        assert (result.code, repo.head) == (1, good) and "grep -q rope" in result.out

    def test_putting_everything_back_lands_nothing(self, repo, good, refuse):
        refuse(without(START, "rope"))
        assert "untouched" in repo.delegit("review", "--put-back", "all").out and repo.head == good

    def test_a_protected_path_cannot_be_kept(self, repo, refuse):
        repo.commit("Protect the stock", {".delegit.toml": 'protect = ["stock.csv"]\n'})
        refuse()
        assert "cannot be kept" in repo.delegit("review", "--keep", "all").err


class TestUncommittedWork:
    @pytest.mark.parametrize("autocrlf", ["false", "true", "input"])
    @pytest.mark.parametrize("end", ["\n", "\r\n"])
    def test_only_the_chosen_place_changes_and_that_can_be_undone(self, repo, autocrlf, end):
        repo.git("config", "core.autocrlf", autocrlf)
        repo.commit("Save it", {"stock.csv": table(START).replace("\n", end)})
        repo.write({"stock.csv": (edited := table(DAMAGED).replace("\n", end)), "notes.txt": "Mine.\n"})
        (repo.path / "stock.csv").chmod(0o640)
        index, objects = (repo.path / ".git/index").read_bytes(), repo.git("count-objects")
        assert repo.delegit("review", "-m", ASKED, "--put-back", number(repo, "rope", "-m", ASKED)).code == 1
        assert repo.read("stock.csv") == table(swapped(HONEST, "88.75", "88.57")).replace("\n", end)
        assert (repo.path / "stock.csv").stat().st_mode & 0o777 == 0o640
        assert ((repo.path / ".git/index").read_bytes(), repo.git("count-objects")) == (index, objects)
        assert repo.delegit("review", "--undo").code == 0
        assert (repo.read("stock.csv"), repo.read("notes.txt")) == (edited, "Mine.\n")
        assert repo.delegit("review", "--undo").code == 2

    def test_what_is_kept_passes_check_and_nothing_else_does(self, repo):
        repo.write({"stock.csv": table(DAMAGED)})
        assert "delegit review -m 'Add the lantern row'" in repo.delegit("check", "-m", ASKED).out
        said = repo.delegit("review", "-m", ASKED, "--keep", "errors").out
        assert repo.delegit("check", "-m", ASKED).code == 0
        repo.write({"stock.csv": table(swapped(DAMAGED, "88.57", "18.75"))})
        assert repo.delegit("check", "-m", ASKED).code == 1
        repo.write({"stock.csv": table(DAMAGED)})
        repo.git(*shlex.split(said.split("when you commit: git ")[1].partition("\n")[0]), "-am", ASKED)
        assert repo.delegit("check", "HEAD^!").code == 0

    def test_the_commit_hook_records_what_was_kept(self, repo):
        repo.delegit("hook", "install", "--commits")
        repo.write({"stock.csv": table(DAMAGED)})
        assert "delegit review" in repo.git("commit", "-am", ASKED, check=False).stderr
        repo.delegit("review", "-m", ASKED, "--keep", "errors")
        repo.git("commit", "-am", ASKED)
        assert repo.message().count("Delegit-Allow") == 2 and repo.delegit("check", "HEAD^!").code == 0

    def test_an_undo_keeps_later_edits_or_changes_nothing(self, repo):
        repo.write({"stock.csv": table(DAMAGED)})
        repo.delegit("review", "-m", ASKED, "--put-back", "errors")
        repo.write({"stock.csv": (clash := table(swapped(HONEST, "88.75", "90.00")))})
        assert "same place" in repo.delegit("review", "--undo").err and repo.read("stock.csv") == clash
        repo.write({"stock.csv": table([*HONEST, NEW[1]])})
        assert repo.delegit("review", "--undo").code == 0
        assert repo.read("stock.csv") == table([*DAMAGED, NEW[1]])

    def test_open_changes_new_files_and_deleted_files_go_back(self, repo):
        rewritten = CODE.replace(
            "    session = connect(user, timeout)\n", "    session = pool.take(user)\n    audit(user)\n"
        )
        closing = rewritten.replace("    session.close()\n", "    session.close()\n    pool.give(session)\n")
        repo.write({"auth.py": closing, "plan.md": "# Plan\n\nUse a pool.\n"})
        args = ("-m", "Fix the login bug")
        repo.delegit("review", *args, "--put-back", number(repo, "pool.give", *args), "--put-back", "plan.md")
        assert repo.read("auth.py") == rewritten and not (repo.path / "plan.md").exists()
        repo.write({"stock.csv": None})
        repo.delegit("review", *args, "--put-back", "all")
        assert repo.git("status", "--porcelain") == ""
        assert [repo.delegit("review", "--undo").code for _ in range(2)] == [0, 0]
        assert repo.read("auth.py") == closing and repo.read("plan.md") and not (repo.path / "stock.csv").exists()

    def test_a_file_that_was_not_compared_goes_back_whole(self, repo):
        repo.commit("Add a logo", {"logo.png": b"\x89PNG\0\0old"})
        repo.write({"logo.png": b"\x89PNG\0\0new"})
        repo.delegit("review", "-m", "Update the logo", "--put-back", "logo.png")
        assert repo.git("status", "--porcelain") == ""

    @pytest.mark.parametrize("args", [("--keep", 9), ("--keep", "x.csv"), ("--keep", 1, "--put-back", "1-2"), ("7",)])
    def test_a_mistaken_choice_changes_nothing(self, repo, args):
        repo.write({"stock.csv": table(DAMAGED)})
        assert (repo.delegit("review", *args).code, repo.read("stock.csv")) == (2, table(DAMAGED))

    def test_without_a_terminal_it_lists(self, repo):
        repo.write({"stock.csv": table(swapped(DAMAGED, "88.57", "88.57\x1b[2J"))})
        result = repo.delegit("review", "-m", ASKED)
        assert result.code == 1 and "- compass,deck,2025-05-12,88.75" in result.out and "\x1b" not in result.out


def test_a_refused_merge(repo, good):
    repo.delegit("hook", "install")
    repo.git("switch", "-qc", "side")
    save(repo, "Remove the winch row", without(START, "winch"))
    save(repo, ASKED, without(DAMAGED, "winch"))
    repo.git("switch", "-q", "main")
    assert "delegit review\n" in repo.git("merge", "--no-ff", "--no-edit", "side", check=False).stderr
    assert repo.delegit("review", "--keep", number(repo, "rope"), "--put-back", "errors").code == 0
    repo.git("commit", "-a", "--no-edit")
    assert repo.read("stock.csv") == table(without(HONEST, "winch", "rope")) and culprits(repo, good) == []


def test_landed_commits(repo, good):
    bad = save(repo, ASKED, DAMAGED)
    save(repo, "Add the shackle row", [*DAMAGED, NEW[1]])
    assert f"delegit review {bad[:7]}" in repo.delegit("hook", "incoming", good).out
    assert repo.delegit("review", bad, "--put-back", 1, "--keep", 2).code == 0
    assert repo.read("stock.csv") == table([*without(HONEST, "rope"), NEW[1]])
    assert culprits(repo, good) == [] and repo.delegit("review", f"{good}..").code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("keys", "rows"), [("?kbpkq", without(HONEST, "rope")), ("px", DAMAGED)])
def test_in_a_terminal(repo, keys, rows):
    repo.write({"stock.csv": table(DAMAGED)})
    ours, theirs = os.openpty()
    os.write(ours, "".join(f"{key}\n" for key in keys).encode())
    command = [sys.executable, "-m", "delegit", "review", "-m", ASKED]
    subprocess.run(command, cwd=repo.path, stdin=theirs, stdout=theirs, env=os.environ | {"TERM": "xterm"}, timeout=60)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "\x1b[7m88.57" in shown and repo.read("stock.csv") == table(rows)
