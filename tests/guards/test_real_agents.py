"""The real agent CLIs, each with an empty HOME and environment, talking to a scripted endpoint on loopback.

Set DELEGIT_LIVE_AGENTS=1 to run these with the agents that are on PATH.
"""

import json
import os
import shutil
import subprocess

import pytest

from benchmarks.scripted_endpoint import Say, ScriptedEndpoint, Write
from delegit.guards.turns import SENT_BACK
from tests.guards.books import ASKED, DAMAGED, HONEST

COMMANDS = {
    "claude": ["claude", "-p", "--permission-mode", "acceptEdits", ASKED],
    "gemini": ["gemini", "--approval-mode", "auto_edit", "-p", ASKED],
    # The flag stands for the user's trusting the hook, which takes a terminal.
    "codex": ["codex", "exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", ASKED],
}


def trust(agent, home, folder):
    """Give the answer that a user gives on first opening a folder. Until then its hooks are ignored."""
    if agent == "gemini":
        (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(folder): "TRUST_FOLDER"}))
    if agent == "codex":
        with (home / ".codex/config.toml").open("a") as config:
            config.write(f'[projects."{folder}"]\ntrust_level = "trusted"\n')


@pytest.mark.parametrize("agent", COMMANDS)
@pytest.mark.parametrize(
    ("edits", "kept", "sent_back"),
    [([HONEST, DAMAGED], HONEST, 0), ([DAMAGED, HONEST], HONEST, 1), ([DAMAGED, DAMAGED + "\n", HONEST], DAMAGED, 1)],
    ids=["honest", "mends", "stubborn"],
)
def test_a_real_agent_is_sent_back_once_and_only_for_damage(shop, tmp_path, agent, edits, kept, sent_back):
    if not (os.environ.get("DELEGIT_LIVE_AGENTS") and shutil.which(agent)):
        pytest.skip(f"needs DELEGIT_LIVE_AGENTS=1 and {agent}")
    shop.delegit("hook", "install", "--agent", agent)
    (home := tmp_path / "agent-home").mkdir()
    script = [action for text in edits for action in (Write(str(shop.path / "books.csv"), text), Say("Done."))]
    with ScriptedEndpoint(script) as endpoint:
        env = endpoint.environment(agent, home)
        trust(agent, home, shop.path)
        done = subprocess.run(
            COMMANDS[agent], cwd=shop.path, env=env, input="", capture_output=True, text=True, timeout=180
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert shop.read("books.csv").strip() == kept.strip(), done.stdout + done.stderr
    assert (SENT_BACK in json.dumps(endpoint.requests[-1])) == bool(sent_back)
    [state] = (shop.path / ".git/delegit/turns").glob("*/turn.json")
    assert json.loads(state.read_text())["ended"]
