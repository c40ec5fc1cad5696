"""Agents' turn hooks, fed what the agents send."""

import json
import subprocess
import sys

import pytest

from delegit.guards import agents
from delegit.guards.agents import AGENTS
from tests.guards.books import ASKED, BOOKS, DAMAGED, HONEST, LOST, ROWS, branch
from tests.guards.payloads import SESSIONS, sent_back

WITHOUT = BOOKS.replace(ROWS[7], "")


def event(repo, name, session="one", **fields):
    return json.dumps({"hook_event_name": name, "session_id": session, "cwd": str(repo.path), **fields})


def send(repo, name, **fields):
    done = repo.delegit("hook", "turn", input=event(repo, name, **fields))
    assert done.code == 0
    return done.json if done.out else {}


def turn(repo, prompt, books):
    assert send(repo, "UserPromptSubmit", prompt=prompt) == {}
    repo.write({"books.csv": books})
    return send(repo, "Stop")


def test_the_program_loads_the_gate_only_at_the_end_of_a_turn(shop):
    def run(name):
        command = [sys.executable, "-X", "importtime", "-m", "delegit", "hook", "turn"]
        done = subprocess.run(command, input=event(shop, name, prompt=ASKED), capture_output=True, text=True)
        return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    said, imported = run("UserPromptSubmit")
    assert (said, imported & {"click", "delegit.gate"}) == ("", set())
    shop.write({"books.csv": DAMAGED})
    said, imported = run("Stop")
    assert json.loads(said)["decision"] == "block" and "delegit.gate" in imported


@pytest.mark.parametrize("name", AGENTS)
def test_the_installed_command_sends_an_agent_back_once(shop, shell, name):
    agent, cli = AGENTS[name], SESSIONS[name](shop)
    shop.delegit("hook", "install", "--agent", name)
    settings = json.loads(shop.read(agent.settings))
    assert (list(settings["hooks"]), settings.get("version")) == (list(agent.events), 1 if agent.flat else None)

    def call(payload):
        [hook] = settings["hooks"][payload["hook_event_name"]]
        done = shell(shop, (hook if agent.flat else hook["hooks"][0])["command"], json.dumps(payload))
        assert done.returncode == 0
        return json.loads(done.stdout or "{}")

    cli.call = call
    assert cli.prompt(ASKED) == {}
    shop.write({"books.csv": DAMAGED})
    assert LOST in sent_back(cli.stop())
    assert not (shop.path / ".git/hooks/commit-msg").exists()
    shop.delegit("hook", "uninstall")
    assert shop.git("status", "--porcelain") == "M books.csv"


def test_cursors_own_hooks_stay_through_install_and_uninstall(shop):
    theirs = json.dumps({"version": 1, "hooks": {"stop": [{"command": "./audit.sh"}]}})
    shop.write({".cursor/hooks.json": theirs})
    for _ in range(2):
        shop.delegit("hook", "install", "--agent", "cursor")
    first, ours = json.loads(shop.read(".cursor/hooks.json"))["hooks"]["stop"]
    assert (first, agents.CALL in ours["command"]) == ({"command": "./audit.sh"}, True)
    shop.delegit("hook", "uninstall")
    assert shop.read(".cursor/hooks.json") == theirs


def test_a_turn_that_the_first_release_stored_is_judged(shop):
    send(shop, "UserPromptSubmit", prompt=ASKED)
    [file] = (shop.path / ".git/delegit/turns").glob("*/turn.json")
    state = {key: json.loads(file.read_text())[key] for key in ("version", "instruction", "tree", "head", "moves")}
    file.write_text(json.dumps(state | {"merging": False, "sent_back": False, "ended": False}))
    shop.commit(ASKED, {"books.csv": DAMAGED})
    assert LOST in send(shop, "Stop")["reason"]


@pytest.mark.parametrize("books", [HONEST, DAMAGED], ids=["mended", "not mended"])
def test_an_agent_is_never_sent_back_twice_and_a_retry_keeps_the_first_snapshot(shop, books):
    reason = turn(shop, ASKED, DAMAGED)["reason"]
    send(shop, "BeforeAgent", prompt=reason)
    shop.write({"books.csv": books})
    answer = send(shop, "AfterAgent", stop_hook_active=False)
    assert "decision" not in answer
    assert (LOST in answer.get("systemMessage", "")) == (books == DAMAGED)
    assert send(shop, "Stop") == {}


def test_each_turn_is_judged_afresh_against_its_own_prompt(shop):
    assert turn(shop, ASKED, HONEST) == {}
    assert turn(shop, "Please remove book 107 from the list", DAMAGED) == {}
    assert turn(shop, "Sort the list by its id", DAMAGED.replace(ROWS[3], ""))["decision"] == "block"


def test_a_short_reply_means_what_the_prompt_before_it_meant(shop):
    assert turn(shop, "Remove book 107, but ask me first", BOOKS) == {}
    assert turn(shop, "yes, go ahead", WITHOUT) == {}


def test_a_snapshot_touches_nothing_and_guards_untracked_work(shop):
    shop.write({"books.csv": WITHOUT, "draft.csv": BOOKS.replace("Title", "Draft"), "notes.md": "staged"})
    shop.git("add", "notes.md")

    def state():
        return (shop.path / ".git/index").read_bytes(), shop.git("for-each-ref"), shop.git("count-objects")

    before = state()
    send(shop, "UserPromptSubmit", prompt=ASKED)
    shop.write({"draft.csv": None})
    reason = send(shop, "Stop")["reason"]
    assert ("draft.csv" in reason, "books.csv" in reason, state()) == (True, False, before)


def test_a_commit_hides_nothing_and_a_switch_of_branch_is_not_blamed(shop):
    branch(shop, WITHOUT)
    send(shop, "UserPromptSubmit", prompt="Look at the other branch")
    shop.git("switch", "-q", "feature")
    assert send(shop, "Stop") == {}

    send(shop, "UserPromptSubmit", prompt=ASKED)
    shop.git("switch", "-qc", "work", "main")
    shop.commit(ASKED, {"books.csv": DAMAGED})
    shop.git("switch", "-qc", "review")
    assert LOST in send(shop, "Stop")["reason"]


def test_sessions_do_not_share_a_snapshot_and_a_repository_needs_no_commit(repo):
    repo.write({"books.csv": BOOKS})
    send(repo, "UserPromptSubmit", prompt=ASKED)
    repo.write({"books.csv": DAMAGED})
    send(repo, "UserPromptSubmit", session="two", prompt="What is in this folder?")
    assert send(repo, "Stop", session="two") == {}
    assert send(repo, "Stop")["decision"] == "block"


@pytest.mark.parametrize("stdin", ["", "[]", "{}", '{"hook_event_name": "Stop", "session_id": 1, "cwd": "/"}', None])
def test_whatever_goes_wrong_is_said_and_never_blocks(shop, stdin):
    done = shop.delegit("hook", "turn", input=event(shop, "Stop") if stdin is None else stdin)
    assert (done.code, list(done.json), "NOT checked" in done.out) == (0, ["systemMessage"], True)


def test_a_missing_delegit_is_said_and_never_blocks(shop, shell, monkeypatch):
    monkeypatch.setattr(agents, "scripts_folder", lambda: "/no where")
    done = shell(shop, agents.command(), PATH="/nowhere")
    assert (done.returncode, "NOT checked" in json.loads(done.stdout)["systemMessage"]) == (0, True)


def test_settings_keep_all_else_through_install_edits_and_uninstall(shop):
    theirs = {"env": {"NAME": "Zoë"}, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
    shop.write({"dotfiles/claude.json": json.dumps(theirs, indent="\t")})
    (shop.path / "dotfiles/claude.json").chmod(0o600)
    link = shop.path / ".claude/settings.json"
    link.parent.mkdir()
    link.symlink_to("../dotfiles/claude.json")

    shop.delegit("hook", "install", "--agent", "claude", "--agent", "gemini")
    merged = json.loads(link.read_text())
    assert (merged["env"], merged["hooks"]["Stop"][:-1]) == (theirs["env"], theirs["hooks"]["Stop"])
    assert (link.is_symlink(), link.stat().st_mode & 0o777, '\n\t"env"' in link.read_text()) == (True, 0o600, True)

    link.write_text(json.dumps(merged | {"model": "opus"}))
    shop.delegit("hook", "uninstall", "--agent", "claude")
    assert json.loads(link.read_text()) == theirs | {"model": "opus"}
    assert (shop.path / ".gemini/settings.json").exists()


@pytest.mark.parametrize("text", ['{// a comment\n"theme": "dark"}', "[]", '{"hooks": {"AfterAgent": "x"}}'])
def test_settings_that_cannot_be_merged_are_left_alone(shop, text):
    shop.write({".gemini/settings.json": text})
    done = shop.delegit("hook", "install", "--agent", "gemini")
    assert (done.code, "BeforeAgent" in done.err, shop.read(".gemini/settings.json")) == (2, True, text)
