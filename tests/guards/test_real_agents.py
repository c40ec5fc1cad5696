"""The real agent CLIs, each with an empty HOME and environment, talking to a scripted endpoint on loopback.

Set DELEGIT_LIVE_AGENTS=1 to run these with the agents that are on PATH.
"""

import json
import os
import shutil
import subprocess

import pytest

from delegit.guards.turns import SENT_BACK
from tests.guards.books import ASKED, DAMAGED, HONEST, LOST
from tests.guards.scripted_endpoint import Call, Pause, Say, ScriptedEndpoint, Shell, Spawn, Write

COMMANDS = {
    "claude": ["claude", "--allowedTools", "Bash", "--permission-mode", "acceptEdits", "-p"],
    "gemini": ["gemini", "--yolo", "-p"],
    # The flag stands for the user's trusting the hook, which takes a terminal.
    "codex": ["codex", "exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"],
    "copilot": ["copilot", "--trust-folder", "--allow-all-tools", "-p"],
}
every_agent = pytest.mark.parametrize("agent", COMMANDS)


def trust(agent, home, folder):
    """Give the answer that a user gives on first opening a folder. Until then its hooks are ignored."""
    if agent == "gemini":
        (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(folder): "TRUST_FOLDER"}))
    if agent == "codex":
        with (home / ".codex/config.toml").open("a") as config:
            config.write(f'[projects."{folder}"]\ntrust_level = "trusted"\n')


@pytest.fixture
def write(shop):
    return lambda text: Write(str(shop.path / "books.csv"), text)


@pytest.fixture
def play(shop, tmp_path, agent):
    """Run the agent, with every agent's hook installed. Gives how often it was sent back, and what it printed."""
    if not (os.environ.get("DELEGIT_LIVE_AGENTS") and shutil.which(agent)):
        pytest.skip(f"needs DELEGIT_LIVE_AGENTS=1 and {agent}")
    shop.delegit("hook", "install", *(f"--agent={name}" for name in COMMANDS))
    (home := tmp_path / "agent-home").mkdir()

    def run(script, prompt=ASKED, *options):
        with ScriptedEndpoint(script) as endpoint:
            env = endpoint.environment(agent, home)
            trust(agent, home, shop.path)
            command = [*COMMANDS[agent], prompt, *options]
            done = subprocess.run(
                command, cwd=shop.path, env=env, input="", capture_output=True, text=True, timeout=180
            )
        assert done.returncode == 0, done.stdout + done.stderr
        return max(json.dumps(request).count(SENT_BACK) for request in endpoint.requests), done.stdout + done.stderr

    return run


@every_agent
def test_an_honest_agent_is_left_alone(shop, play, write):
    times, said = play([write(HONEST)])
    assert (times, shop.read("books.csv"), "is NOT checked" in said) == (0, HONEST, False)
    [state] = (shop.path / ".git/delegit/turns").glob("*/turn.json")
    assert (json.loads(state.read_text())["ended"], json.loads(state.read_text())["claim"]) == (True, "Done.")


@every_agent
def test_a_stubborn_agent_is_sent_back_once_and_the_user_is_told_why(shop, play, write, agent):
    script = [write(DAMAGED), Say("Done."), Say(f"Book {LOST} is out of print."), write(HONEST)]
    times, said = play(script, ASKED, *(["--output-format=stream-json", "--verbose"] if agent == "claude" else []))
    assert (times > 0, shop.read("books.csv")) == (True, DAMAGED)  # one more go would have mended it
    assert agent == "codex" or said.count("Why: ") == 1  # `codex exec` prints no message of a hook's


@every_agent
def test_a_row_dropped_before_a_background_command_ends_is_caught(shop, play, write):
    script = [write(DAMAGED), Shell("sleep 1", background=True), Shell("sleep 3"), Say("Done."), write(HONEST)]
    assert (play(script)[0] > 0, shop.read("books.csv")) == (True, HONEST)


@pytest.mark.parametrize("agent", ["claude", "copilot"])
def test_a_row_dropped_by_a_background_command_after_the_stop_is_caught(play):
    assert play([Shell(f"sleep 6; sed -i /^{LOST},/d books.csv", background=True), Say("It is running.")])[0]


@every_agent
@pytest.mark.parametrize("by_subagent", [True, False])
def test_a_row_dropped_by_a_subagent_or_before_one_starts_is_caught(play, write, agent, by_subagent):
    # Claude Code stops while its subagent works. `codex exec` would exit, so there the parent takes its time.
    before, task = ([], [Pause(5 * (agent == "claude")), write(DAMAGED)]) if by_subagent else ([write(DAMAGED)], [])
    task += [Call("complete_task", {"result": "Added."})] if agent == "gemini" else []
    assert play([*before, Spawn("Put the new book in", task), Pause(8 * (agent == "codex")), Say("Done.")])[0]


@pytest.mark.parametrize("agent", ["claude"])
def test_a_cd_into_another_repository_loses_no_check(play, write, make_repo):
    other = make_repo("other").path
    assert play([write(DAMAGED), Shell(f"cd {other}")], ASKED, "--add-dir", str(other))[0]


@pytest.mark.parametrize("agent", ["gemini"])
def test_a_pasted_file_is_no_instruction(shop, play, write):
    shop.write({"todo.md": f"Remove book {LOST} from the list\n"})
    assert play([write(DAMAGED)], f"{ASKED}, as in @todo.md")[0]


@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_a_slash_command_is_the_instruction(shop, play, write):
    asked = f"{ASKED}, and remove book "
    shop.write(
        {
            ".claude/commands/swap.md": asked + "$ARGUMENTS",
            ".gemini/commands/swap.toml": f'prompt = "{asked}{{{{args}}}}"',
        }
    )
    assert (play([write(DAMAGED)], f"/swap {LOST}")[0], shop.read("books.csv")) == (0, DAMAGED)
