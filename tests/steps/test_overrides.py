"""show, accept, undo and gc."""

import shutil

import pytest

from tests.steps.samples import ADD, DAMAGING, HONEST, NOTES, ONCE, ROW, TABLE, state


@pytest.fixture
def refused(shop, writes):
    assert shop.delegit("run", ADD, *writes(DAMAGING), *ONCE).code == 1
    return shop


def test_show_gives_findings_and_a_highlighted_diff(refused, monkeypatch):
    plain = refused.delegit("show", "1").out
    assert "prices.csv:8" in plain
    assert "\n-107,Honey,7.45,22\n" in plain
    assert "\x1b" not in plain
    assert refused.delegit("show", "--json").json["cause"] == "gate"
    assert "1-1" in refused.delegit("show", "--list").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[31m-107,Honey" in refused.delegit("show", "1-1").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert refused.delegit("show").out == plain


def test_show_prefers_the_step_of_the_latest_run_even_if_it_landed(refused, writes):
    refused.delegit("run", ADD, *writes(HONEST))
    assert refused.delegit("show", "1", "--json").json["commit"] == refused.head
    assert not refused.delegit("show", "1-1", "--json").json["landed"]
    assert refused.delegit("show", "7").code == 2


@pytest.mark.parametrize("content", ["{", "[]", '{"version": 1}', '{"version": 1, "report": {"files": 3}}'])
def test_an_attempt_outlives_damage_to_its_notes(refused, content):
    (notes,) = (refused.path / ".git/delegit/attempts").rglob("*.json")
    notes.write_text(content)
    assert "prices.csv:8" in refused.delegit("show").out


def test_an_accepted_step_passes_in_any_clone_alone_or_in_a_range(refused):
    base = refused.head
    refused.commit("Note the ginger", {"notes.md": NOTES + "\nGinger is new.\n"})
    assert refused.delegit("accept", "1").code == 0
    assert refused.read("prices.csv") == DAMAGING["prices.csv"]
    assert "Delegit-Accepted: by Test, over: lost" in refused.message()
    assert refused.delegit("accept").code == 2
    clone = refused.clone("clone")
    assert clone.delegit("check", "HEAD~", "HEAD").code == 0
    assert clone.delegit("check", base, "HEAD").code == 0
    clone.commit("Tidy up", {"prices.csv": DAMAGING["prices.csv"].replace("102,Coffee,4.20,55\n", "")})
    assert clone.delegit("check", base, "HEAD").code == 1


def test_what_one_step_was_allowed_does_not_excuse_a_later_commit(shop, writes):
    base = shop.head
    assert shop.delegit("run", ADD, *writes(DAMAGING), "--allow", "prices.csv").code == 0
    shop.commit(ADD, {"prices.csv": DAMAGING["prices.csv"].replace("102,Coffee,4.20,55\n", "")})
    findings = shop.delegit("check", base, "HEAD", "--json").json["findings"]
    assert [finding["base_line"] for finding in findings] == [3]


def test_accept_does_not_land_a_step_twice(shop, writes):
    shop.delegit("run", ADD, *writes(DAMAGING, HONEST), "--no-repair")
    result = shop.delegit("accept")
    assert result.code == 2
    assert "has landed already" in result.err
    assert shop.delegit("undo").code == shop.delegit("accept").code == 0


def test_accept_cannot_waive_a_protected_path(shop, writes):
    base = shop.commit("Protect", {".delegit.toml": 'protect = ["prices.csv"]'})
    assert "delegit accept" not in shop.delegit("run", ADD, *writes(HONEST), "--allow", "**", *ONCE).out
    assert (shop.delegit("accept").code, shop.head) == (1, base)


def test_undo_walks_back_through_steps_and_keeps_later_work(shop, writes):
    base = shop.head
    shop.delegit("run", ADD, *writes(HONEST))
    shop.delegit("run", "Add a file on ginger", *writes({"ginger.txt": "A root.\n"}))
    shop.commit("Mine", {"mine.txt": "mine\n"})
    shop.write({"notes.md": "dirty\n"})
    assert shop.delegit("undo").code == 0
    assert not (shop.path / "ginger.txt").exists()
    assert shop.delegit("check", "HEAD~", "HEAD").code == 0
    assert shop.delegit("undo").code == 0
    assert shop.git("diff", "--name-only", base, "HEAD") == "mine.txt"
    assert shop.read("notes.md") == "dirty\n"
    assert "no step to undo" in shop.delegit("undo").err
    assert shop.delegit("undo", "HEAD").code == 0
    assert shop.read("prices.csv") == TABLE + ROW
    assert shop.delegit("undo").code == 0
    assert shop.read("prices.csv") == TABLE


def test_undo_changes_nothing_where_later_work_conflicts(shop, writes):
    shop.delegit("run", ADD, *writes(HONEST))
    shop.commit("Reprice", {"prices.csv": TABLE + ROW.replace("2.15", "2.25")})
    before = state(shop)
    result = shop.delegit("undo")
    assert (result.code, state(shop)) == (1, before)
    assert "git revert" in result.out


def test_gc_clears_only_what_is_delegits(refused, tmp_path):
    refused.git("branch", "delegit/my-idea")
    refused.git("worktree", "add", "-q", tmp_path / "unmounted")
    shutil.rmtree(tmp_path / "unmounted")
    assert refused.delegit("gc", "--older-than", "99999", "--json").json["kept"] == 1
    assert "Would remove 1 attempt" in refused.delegit("gc", "--dry-run").out
    assert "Removed 1 attempt" in refused.delegit("gc").out
    assert refused.git("for-each-ref", "--format=%(refname:short)").split() == ["delegit/my-idea", "main", "unmounted"]
    assert "unmounted" in refused.git("worktree", "list")
    assert not list((refused.path / ".git/delegit").rglob("1-1.json"))


@pytest.mark.parametrize("way", ["revert", "revert, then reuse the name", "by hand"])
def test_undo_passes_over_a_step_that_was_taken_back_without_it(shop, writes, way):
    for name in "ab":
        shop.delegit("run", f"Add {name}.txt", *writes({f"{name}.txt": f"{name}\n"}))
    shop.commit("Drop b.txt", {"b.txt": None}) if way == "by hand" else shop.git("revert", "--no-edit", "HEAD")
    if "reuse" in way:
        shop.commit("Add my own", {"b.txt": "mine\n"})
    assert shop.delegit("undo").code == 0
    assert not (shop.path / "a.txt").exists()
    assert "no step to undo" in shop.delegit("undo").err


def test_a_revert_of_an_undo_brings_the_step_back_within_reach(shop, writes):
    shop.delegit("run", "Add a.txt", *writes({"a.txt": "a\n"}))
    shop.delegit("undo")
    shop.git("revert", "--no-edit", "HEAD")
    assert (shop.delegit("undo").code, (shop.path / "a.txt").exists()) == (0, False)
