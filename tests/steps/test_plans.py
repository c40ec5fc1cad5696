"""Plans: order, limits, drift, round trips, checkpoints and resuming."""

import pytest

from delegit.delegates.command import CommandDelegate
from delegit.delegates.protocol import Outcome
from tests.steps.samples import ADD, DAMAGING, HONEST, NOTES, ONCE, ROW, TABLE, state

FIRST, LAST = "Add a file on mint", "Add a file on sage"
MINT, SAGE = {"mint.txt": "Mint.\n"}, {"sage.txt": "Sage.\n"}


def subjects(repo):
    return repo.git("log", "--reverse", "--format=%s").splitlines()[1:]


def test_each_step_has_its_own_paths_allowances_and_checks(shop, writes, plan):
    steps = plan(
        {"instruction": ADD, "paths": ["*.csv"], "allow": ["lost:prices.csv"], "check": "test ! -e mint.txt"},
        {"instruction": FIRST, "check": ["test -e mint.txt"]},
    )
    result = shop.delegit("run", *steps, *writes(DAMAGING, MINT), *ONCE)
    assert (result.code, subjects(shop)) == (0, [ADD, FIRST])
    assert "2 of 2 steps landed on main" in result.out
    assert "Delegit-Allow" not in shop.message()
    assert "nothing to resume" in shop.delegit("run", "--resume").out


def test_a_run_stops_at_a_refusal_and_resumes_there(shop, writes, plan):
    steps, edit = plan(FIRST, ADD, LAST, retries=0), writes(MINT, DAMAGING, HONEST, SAGE)
    stopped = shop.delegit("run", *steps, *edit, "--json")
    assert [step["status"] for step in stopped.json["steps"]] == ["landed", "refused", "pending"]
    steps[1].unlink()
    shop.delegit("run", "Add a file by hand", *writes({"hand.txt": "x\n"}))
    assert shop.delegit("run", "--resume").code == 0
    assert subjects(shop) == [FIRST, "Add a file by hand", ADD, LAST]
    assert len(set(shop.git("log", "--format=%(trailers:key=Delegit-Run,valueonly)").split())) == 2


def test_resume_goes_on_after_an_accepted_step(shop, writes, plan):
    shop.delegit("run", *plan(ADD, LAST), *writes(DAMAGING, SAGE), *ONCE)
    shop.delegit("accept", "1")
    assert (shop.delegit("run", "--resume").code, subjects(shop)) == (0, [ADD, LAST])


def test_resume_does_not_guess_after_a_reset_or_on_another_branch(shop, writes, plan):
    shop.delegit("run", *plan(FIRST, ADD), *writes(MINT, DAMAGING), *ONCE)
    shop.git("switch", "-qc", "other")
    assert "Switch back" in shop.delegit("run", "--resume").err
    shop.git("switch", "-q", "main")
    shop.git("reset", "-q", "--hard", "HEAD~")
    assert "no longer shows it" in shop.delegit("run", "--resume").err


def test_a_run_does_not_take_its_own_effects_for_a_delegate_that_wrote_outside(shop, writes, plan):
    shop.write({"run.log": "", "scratch/a.txt": "a\n"})
    steps = plan("Add scratch to .gitignore", ADD, LAST, check=f"echo progress >>'{shop.path}/run.log'")
    edit = writes({".gitignore": shop.read(".gitignore") + "scratch/\n"}, HONEST, SAGE)
    result = shop.delegit("run", *steps, *edit, "--json")
    assert (result.code, result.json["notices"]) == (0, [])


def test_a_refused_step_can_be_skipped(shop, writes, plan):
    result = shop.delegit("run", *plan(ADD, LAST, on_refusal="skip"), *writes(DAMAGING, SAGE), *ONCE)
    assert (result.code, subjects(shop)) == (1, [LAST])
    assert "1 skipped" in result.out


def test_a_dry_run_calls_nobody_and_changes_nothing(shop, writes, plan):
    before, edit = state(shop), writes(HONEST)
    result = shop.delegit("run", *plan({"instruction": ADD, "paths": ["price.csv"]}), *edit, "--dry-run")
    assert (result.code, edit.prompts, state(shop)) == (0, [], before)
    assert "price.csv (not there yet)" in result.out
    assert not (shop.path / ".git/delegit").exists()


def test_the_starter_files_work_as_written_and_with_every_setting_on(shop):
    assert shop.delegit("init").code == shop.delegit("init", "--plan").code == 0
    assert shop.delegit("init").code == 2
    for _ in range(2):
        shop.commit("Configure")
        assert shop.delegit("run", "--plan", "plan.toml", "--dry-run").code == 0
        for name in (".delegit.toml", "plan.toml"):
            lines = shop.read(name).splitlines()
            shop.write({name: "\n".join(line if line.startswith("# ") else line.removeprefix("#") for line in lines)})
    assert "make test" in shop.delegit("run", ADD, "--dry-run").out


def test_the_token_limit_stops_a_run_and_can_be_raised(shop, writes, plan, monkeypatch):
    edit = CommandDelegate.edit
    monkeypatch.setattr(CommandDelegate, "edit", lambda *args: edit(*args) and Outcome(None, "", 70, 30))
    result = shop.delegit("run", *plan(FIRST, ADD, LAST, max_tokens=100), *writes(MINT, HONEST, SAGE))
    assert (result.code, subjects(shop)) == (2, [FIRST])
    assert "100 tokens (70 in, 30 out)" in result.out
    assert shop.delegit("run", "--resume", "--max-tokens", "500").code == 0


def test_the_time_limit_cuts_an_attempt_short(shop, plan):
    result = shop.delegit("run", *plan(FIRST, LAST), "--exec", "sleep 60", "--max-time", "0.5", "--json")
    assert (result.code, result.json["stopped"], result.json["steps"][1]["status"]) == (2, "limit", "pending")


def essay(cut):
    """Each of the first `cut` paragraphs has lost a few words."""
    things = ["harbour", "market", "garden", "bridge", "library", "school", "theatre", "orchard", "foundry", "chapel"]
    return "\n\n".join(
        f"The {a} stands near the {b}, and people who pass the {a} on their way to the {b} often stop for a while"
        + (", as it is a pleasant thing." if index < cut else ", quite simply as it is a really rather pleasant thing.")
        + f" Few visitors to the {b} know how closely its story is bound up with that of the old {a} next door."
        for index, (a, b) in enumerate((a, b) for a in things[:5] for b in things[5:])
    )


def test_small_losses_cannot_add_up_even_across_a_resume(shop, writes, plan):
    shop.commit("Write", {"essay.md": essay(0)})
    edits = [{"essay.md": essay(2 * n)} for n in range(1, 14)]
    result = shop.delegit("run", *plan(*["Tighten the wording"] * 11), *writes(*edits), *ONCE, "--json")
    statuses = [step["status"] for step in result.json["steps"]]
    assert statuses.index("refused") > 2
    assert result.json["steps"][statuses.index("refused")]["attempts"][0]["findings"][0]["kind"] == "retention"
    tip = shop.head
    assert (shop.delegit("run", "--resume").code, shop.head) == (1, tip)
    assert shop.delegit("run", "--resume", "--allow", "retention:essay.md").code == 0


ENCODED = {"prices.csv": None, "prices.hex": TABLE.encode().hex(" ", 4) + "\n"}
CONVERT = ("run", "Convert prices.csv to a hex dump, prices.hex", "prices.csv", *ONCE)


def test_a_round_trip_passes_a_conversion_that_the_gate_cannot_follow(shop, writes):
    assert shop.delegit(*CONVERT, *writes(ENCODED)).code == 1
    edit = writes(ENCODED, {"prices.hex": None, "prices.csv": TABLE})
    assert shop.delegit(*CONVERT, *edit, "--inverse", "Decode prices.hex").code == 0
    assert edit.prompts[1].startswith("Decode prices.hex")
    assert shop.git("ls-files", "prices.*") == "prices.hex"
    assert shop.clone("clone").delegit("check", "HEAD~", "HEAD").code == 0


@pytest.mark.parametrize(
    "back",
    [
        {"prices.hex": None, "prices.csv": TABLE.replace("7.45", "7.54")},
        {"prices.hex": None, "prices.csv": TABLE + ROW},
        {"prices.hex": None, "prices.csv": TABLE, "notes.md": NOTES.replace("nine", "noon")},
        {},
    ],
)
def test_a_round_trip_fails_unless_the_base_comes_back(shop, writes, back):
    base = shop.head
    result = shop.delegit(*CONVERT, *writes(ENCODED, back), "--inverse", "Decode prices.hex")
    assert (result.code, shop.head) == (1, base)
    assert "did not bring the original back" in result.out


@pytest.fixture
def attended(monkeypatch):
    monkeypatch.setattr("delegit.cli.live.is_attended", lambda: True)


@pytest.mark.parametrize(
    ("typed", "code", "landed"),
    [("?\nv\na\n", 0, [ADD, LAST]), ("s\n", 1, [LAST]), ("q\n", 1, []), ("stop\n", 1, []), ("", 130, [])],
)
def test_at_a_refusal_the_user_decides(shop, writes, plan, attended, typed, code, landed):
    result = shop.delegit("run", *plan(ADD, LAST), *writes(DAMAGING, SAGE), "--on-refusal", "ask", *ONCE, input=typed)
    assert (result.code, subjects(shop)) == (code, landed)
    assert ("-107,Honey" in result.err) == ("v" in typed)


def test_a_hint_reaches_the_delegate_and_not_the_commit(shop, writes, attended):
    edit = writes(DAMAGING, HONEST)
    assert shop.delegit("run", ADD, *edit, "--on-refusal", "ask", *ONCE, input="r\nMind the bees\n").code == 0
    assert "Mind the bees" in edit.prompts[1]
    assert "Honey" in edit.prompts[1]
    assert "bees" not in shop.message()


def test_a_pause_can_stop_the_run(shop, writes, plan, attended):
    steps = plan(FIRST, ADD, LAST, pause_every=1)
    assert shop.delegit("run", *steps, *writes(MINT, HONEST, SAGE), input="c\nq\n").code == 0
    assert subjects(shop) == [FIRST, ADD]


def test_without_a_terminal_it_never_waits(shop, writes, plan):
    steps = plan(FIRST, ADD, LAST, pause_every=1, on_refusal="ask")
    assert shop.delegit("run", *steps, *writes(MINT, DAMAGING), *ONCE, input="q\na\n").code == 1
    assert subjects(shop) == [FIRST]
