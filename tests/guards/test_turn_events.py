"""A turn is judged whole and once, whatever events come in the middle of it and after it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from delegit.guards.events import read_event
from delegit.guards.sessions import respond
from tests.guards.books import ASKED, BOOKS, DAMAGED, HONEST, LOST, ROWS
from tests.guards.payloads import SESSIONS, Claude, Codex, Copilot, Cursor, Gemini, sent_back, told

every_agent = pytest.mark.parametrize("session", SESSIONS.values(), ids=SESSIONS)
REMOVE = "Please remove book 107 from the list"


@pytest.mark.parametrize(
    ("session", "event"),
    [
        (Claude, lambda cli: cli.notify(REMOVE)),
        (Claude, lambda cli: cli.send(cli.start, prompt="And keep the file sorted by its id")),
        (Copilot, lambda cli: cli.notify()),
        (Copilot, lambda cli: cli.spawn(REMOVE) | cli.subagent_stop()),
        (Codex, lambda cli: cli.spawn(REMOVE) | cli.subagent_stop()),
        (Gemini, lambda cli: cli.prompt("I interrupted you; carry on with the list")),
        (Cursor, lambda cli: cli.stop(status="aborted") | cli.prompt("Carry on with the list now")),
    ],
)
def test_an_event_in_mid_turn_keeps_the_snapshot_and_asks_for_nothing(shop, session, event):
    cli = session(shop)
    cli.prompt(ASKED)
    shop.write({"books.csv": DAMAGED})
    assert event(cli) == {}
    assert LOST in sent_back(cli.stop())


def test_both_messages_of_a_turn_count(shop):
    cli = Claude(shop)
    cli.prompt(REMOVE)
    cli.send(cli.start, prompt="Also remove book 103 from the list")
    shop.write({"books.csv": BOOKS.replace(ROWS[7], "").replace(ROWS[3], "")})
    assert cli.stop() == {}


@pytest.mark.parametrize("session", [Claude, Copilot])
@pytest.mark.parametrize("prompt", [ASKED, REMOVE])
def test_what_background_work_does_after_the_stop_is_held_to_the_same_request(shop, session, prompt):
    cli = session(shop)
    assert cli.turn(prompt) == {}
    if session is Copilot:
        cli.send("SessionEnd", reason="complete")
    shop.write({"books.csv": DAMAGED if prompt == ASKED else BOOKS.replace(ROWS[7], "")})
    cli.notify()
    assert bool(sent_back(cli.stop())) == (prompt == ASKED)


def test_a_subagent_that_outlasts_the_turn_and_wakes_nobody_is_sent_back_itself(shop):
    cli = Codex(shop)
    cli.prompt(ASKED)
    cli.spawn("Add the book")
    assert cli.stop() == {}
    shop.write({"books.csv": DAMAGED})
    assert LOST in sent_back(cli.subagent_stop())
    assert LOST in told(cli.subagent_stop(retrying=True))


def test_a_new_prompt_does_not_move_the_snapshot_past_a_running_subagent(shop):
    cli = Claude(shop)
    cli.prompt(ASKED)
    cli.stop(background_tasks=cli.SUBAGENT)
    shop.write({"books.csv": DAMAGED})
    assert LOST in sent_back(cli.turn("How is the work on it going?"))


def test_changes_made_while_a_command_ran_are_told_once_and_a_server_raises_no_more_alarms(shop):
    cli = Claude(shop)
    cli.prompt(ASKED)
    cli.stop(background_tasks=cli.SHELL)
    shop.write({"books.csv": DAMAGED})
    assert LOST in told(cli.prompt("How is the work on it going?"))
    assert cli.stop(background_tasks=cli.SHELL) == {}
    shop.write({"books.csv": DAMAGED.replace(ROWS[3], "")})
    assert cli.turn("What is in the list now?") == {}


@every_agent
def test_what_the_user_does_between_turns_is_not_blamed(shop, session):
    cli = session(shop)
    cli.turn(ASKED, {"books.csv": HONEST})
    shop.write({"books.csv": DAMAGED})
    assert cli.turn("What is in the list now?") == {}


@pytest.mark.parametrize("next_session", ["5e8a40be", "another"])
@pytest.mark.parametrize(("session", "reason"), [(Claude, "prompt_input_exit"), (Copilot, "complete")])
def test_a_turn_that_was_interrupted_and_left_is_reported_at_the_next_prompt(shop, session, reason, next_session):
    cli = session(shop)
    cli.prompt(ASKED)
    shop.write({"books.csv": DAMAGED})
    cli.send("SessionEnd", reason=reason)
    shop.write({"books.csv": DAMAGED.replace(ROWS[3], "")})
    cli = session(shop, next_session)
    said = told(cli.prompt("What is in the list now?"))
    assert (LOST in said, "103" in said) == (True, False)
    assert cli.stop() == cli.turn("And what is in the notes?") == {}


def test_a_session_that_ends_leaves_no_snapshot(shop):
    cli = Claude(shop)
    cli.turn(ASKED, {"books.csv": HONEST})
    cli.send("SessionEnd", reason="other")
    assert not list((shop.path / ".git/delegit/turns").glob("*/objects"))


@pytest.mark.parametrize("where", ["outside", "nested", "other"])
def test_the_agents_cd_loses_no_check(shop, make_repo, monkeypatch, where):
    if where != "nested":
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.path))
    place = shop.path.parent if where == "outside" else make_repo("repo/lib" if where == "nested" else where).path
    cli = Claude(shop)
    cli.prompt(ASKED)
    shop.write({"books.csv": DAMAGED})
    cli.cwd = place
    answer = cli.stop()
    assert (LOST in sent_back(answer), f"No snapshot of {place}" in told(answer)) == (True, where != "outside")


def test_a_repository_that_a_turn_started_in_is_judged_after_the_agent_has_left_it(shop, make_repo, monkeypatch):
    project = make_repo("project")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.path))
    cli = Claude(shop)
    cli.prompt(ASKED)
    shop.write({"books.csv": DAMAGED})
    cli.cwd = project.path
    assert f"In {shop.path}:" in sent_back(cli.stop())


@pytest.mark.parametrize("session", [Copilot, Cursor])
def test_two_settings_files_that_both_fire_give_one_answer(shop, session):
    cli = session(shop)
    once = cli.call

    def twice(payload):
        first, second = once(payload), once(payload)
        assert second == {}
        return first

    cli.call = twice
    assert LOST in sent_back(cli.turn(ASKED, {"books.csv": DAMAGED}))
    answer = cli.stop()
    assert (sent_back(answer), LOST in told(answer)) == ("", True)
    assert sent_back(cli.turn("Sort the list by its id", {"books.csv": DAMAGED.replace(ROWS[3], "")}))


def test_two_calls_at_once_give_one_answer(shop):
    cli = Cursor(shop)
    cli.prompt(ASKED)
    shop.write({"books.csv": DAMAGED})
    cli.call = read_event
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(respond, [cli.send("stop", status="completed", loop_count=0)] * 2)
    assert [outcome.stage for answer in answers for outcome in answer.outcomes] == ["send back"]


@every_agent
def test_the_user_is_told_what_the_agent_kept_and_why(shop, session):
    cli = session(shop)
    gone = HONEST.replace(ROWS[3], "").replace(ROWS[7], "").replace(ROWS[12], "")
    assert "says why" in sent_back(cli.turn(ASKED, {"books.csv": gone}))
    shop.write({"books.csv": HONEST.replace(ROWS[7], "").replace(ROWS[12], "")})
    answer = cli.stop("I put 103 back.\n\n- Book 107 is out of print.\x1b[2J\n")
    _, first, second, offer = told(answer).splitlines()
    assert offer.endswith("delegit review")
    assert (LOST in first, first.endswith('Why: "Book 107 is out of print.\\x1b[2J"')) == (True, True)
    assert ("112" in second, second.endswith("It did not say why.")) == (True, True)
    assert answer.get("message") == (told(answer) if session is Copilot else None)
    assert cli.stop("Nothing more.") == {}


def test_a_turn_that_could_not_be_judged_is_judged_with_the_next(shop):
    shop.write({".delegit.toml": "broken ="})
    cli = Claude(shop)
    assert "NOT checked" in told(cli.turn(ASKED, {"books.csv": DAMAGED}))
    assert LOST in sent_back(cli.turn("Mend the broken settings of delegit", {".delegit.toml": ""}))
