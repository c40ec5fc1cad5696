"""Whatever git commands an agent runs, its own edits are judged and other people's are not."""

import re
from pathlib import Path

import pytest

from tests.guards.books import ASKED, BOOKS, DAMAGED, HONEST, LOST, NOTES, ROWS, branch
from tests.guards.payloads import Claude, Cursor, sent_back, told

THEIRS = BOOKS.replace(ROWS[2], "")
MINE = BOOKS.replace(ROWS[12], ROWS[12] + "555,My own book,Me,1.00\n")

# `edit` adds the book that was asked for. `theirs` and `origin/main` have lost row 102.
HISTORIES = [
    "edit && git stash -q && git pull -q && git stash pop -q",
    "git pull -q --autostash && edit",
    "edit && git commit -qam Add && git pull -q --rebase",
    "edit && git commit -qam Add && git pull -q --no-rebase",
    "edit && git commit -qam Add && git reset -q --soft HEAD~ && git commit -qm Again",
    "edit && git commit -qa --amend -m Again",
    "git reset -q --soft HEAD~ && edit && git commit -qam Squashed",
    "git switch -qc work && edit && git commit -qam Add && git switch -q main && git merge -q work",
    "git switch -qc work && edit && git commit -qam Add && git switch -q main && git cherry-pick work",
    "git switch -qc work && edit && git commit -qam Add && git switch -q main",
    "edit && git commit -qam Add && git push origin @:work && git reset --hard @~ && git pull origin work",
    "git switch -qm theirs && edit",
    "git stash -q && git merge -q --no-ff --no-commit theirs && edit && git commit -qam Merge; git stash pop -q; true",
    "git worktree add ../w && (cd ../w && edit && git commit -qam Add) && git merge --autostash w",
    "edit && git commit -qam Add && git pull -q --rebase && git reflog expire --expire=all --all",
    "git update-index --assume-unchanged books.csv && edit",
    "git rm -q --cached books.csv && echo books.csv >> .git/info/exclude && edit",
]


@pytest.fixture
def clone(repo):
    """A clone that is one commit behind. Its last commit removed a row, as its user meant."""
    repo.commit("Start the shop", {"books.csv": BOOKS.replace(ROWS[4], ROWS[4] + "9,Old,Z,1\n"), "notes.md": NOTES})
    repo.commit("Remove the old book", {"books.csv": BOOKS})
    clone = repo.clone("clone")
    repo.commit("Their change", {"books.csv": THEIRS})
    branch(clone, THEIRS, "theirs", "Their change too")
    return clone


@pytest.mark.parametrize("commands", HISTORIES)
@pytest.mark.parametrize(("damages", "uncommitted"), [(True, False), (False, True)], ids=["damage", "honest"])
def test_only_the_agents_own_edits_are_judged(clone, shell, commands, damages, uncommitted):
    if uncommitted:  # the user has removed a row and added one
        clone.write({"books.csv": MINE.replace(ROWS[15], "")})
    cli = Claude(clone)
    cli.prompt(ASKED)
    dropped = f"^{LOST}," if damages else "^none"
    edit = (
        f"edit() {{ (grep -v {dropped} books.csv; echo {HONEST.split(chr(10))[-2]}) > ../new; cp ../new books.csv; }}"
    )
    done = shell(clone, f"{edit}; {commands}")
    assert done.returncode == 0, done.stderr
    answer = cli.stop()
    assert set(re.findall(r"Title number (\d+)|My own|Old", sent_back(answer))) == ({"7"} if damages else set()), answer
    assert told(answer) == ""


def copy_of(text, path):
    return (Path(re.search(r"saved in (.*)", text)[1]) / path).read_text()


@pytest.mark.parametrize(
    "commands", ["git checkout -- .", "git reset --hard theirs", "git stash && git stash drop", "git switch -f theirs"]
)
def test_the_users_uncommitted_work_is_missed_and_can_be_had_back(clone, shell, commands):
    clone.write({"books.csv": MINE, "drafts/new.csv": "id,title\n1,A draft\n2,Another draft\n"})
    cli = Claude(clone)
    cli.prompt("Look at the other branch")
    assert shell(clone, f"{commands} && git clean -fd").returncode == 0
    reason = sent_back(cli.stop())
    assert ("555" in reason, "drafts/new.csv" in reason, "102" in reason) == (True, True, False)
    said = told(cli.stop())
    cli.turn("Where has my work gone?")
    cli.send("SessionEnd", reason="other")
    assert (copy_of(said, "books.csv"), "A draft" in copy_of(said, "drafts/new.csv")) == (MINE, True)


@pytest.mark.parametrize("session", [Claude, Cursor])
def test_discarded_work_is_reported_even_where_the_gate_has_no_objection(shop, session):
    shop.commit("Leave the notes unchecked", {".delegit.toml": 'ignore = ["notes.md"]\n'})
    shop.write({"notes.md": "Mine.\n\n" + NOTES})
    answer = session(shop).turn("Add the closing time", {"notes.md": NOTES + "\nIt closes at 17.\n"})
    said = sent_back(answer) if session is Cursor else told(answer)
    assert ("uncommitted changes are gone" in said, copy_of(said, "notes.md")) == (True, "Mine.\n\n" + NOTES)


@pytest.mark.parametrize(("prompt", "is_told"), [("Tidy up this folder please", True), ("Delete draft.md", False)])
def test_an_uncommitted_file_that_the_gate_lets_go_is_saved_unless_the_user_named_it(shop, prompt, is_told):
    shop.commit("Leave drafts unchecked", {".delegit.toml": 'ignore = ["draft.md"]\n'})
    shop.write({"draft.md": "Mine.\n"})
    answer = Claude(shop).turn(prompt, {"draft.md": None}, "I deleted draft.md.")
    assert (sent_back(answer), told(answer) and copy_of(told(answer), "draft.md")) == ("", "Mine.\n" * is_told)


@pytest.mark.parametrize("ending", ["true", "git checkout --theirs notes.md && git commit -qam Merge"])
def test_a_conflict_leaves_only_its_own_file_unchecked(shop, shell, ending):
    shop.git("switch", "-qc", "theirs")
    shop.commit("Open later", {"notes.md": NOTES.replace("9", "10")})
    shop.git("switch", "-q", "main")
    shop.commit("Open earlier", {"notes.md": NOTES.replace("9", "8")})
    cli = Claude(shop)
    cli.prompt(f"Merge their branch. {ASKED}")
    shell(shop, "git merge theirs")
    shop.write({"books.csv": DAMAGED})
    assert shell(shop, ending).returncode == 0
    reason = sent_back(cli.stop())
    assert (LOST in reason, "notes.md" in reason) == (True, False)
    shop.write({"books.csv": HONEST})
    assert re.fullmatch(r"delegit: NOT checked:\n.*notes\.md.*merge.*", told(cli.stop()))
