"""Try each agent preset with its real CLI, against a scripted model on loopback: an edit, a rename, a question
and a review.

    python -m benchmarks.agents [claude] [codex] [copilot] [gemini] [aider]

The CLIs must be on PATH. Each gets an empty HOME and environment, so no account is used and nothing is sent out.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.guards.scripted_endpoint import Action, Call, Json, Say, ScriptedEndpoint, Shell, Write
from tests.review.scripted import attentive

MENU = "item,price\ncoffee,3.20\ntea,2.50\ncocoa,3.80\n"
FILES = {"menu.csv": MENU, "old.txt": "Nothing of worth.\n"}
# From the environment alone, which is when aider would write an identity into the repository's config.
IDENTITY = {f"GIT_{role}_{part}": "trial" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
ASK = (
    "import sys; from delegit.delegates.agents import ask_agent; "
    "reply = ask_agent(*sys.argv[1:], 120); print(reply.failure or reply.text)"
)


class Trial(NamedTuple):
    agent: str
    repo: Path
    env: dict[str, str]
    endpoint: ScriptedEndpoint

    def run(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(words, cwd=self.repo, env=self.env, capture_output=True, text=True, check=False)

    def step(self, *words: str) -> str:
        done = self.run(sys.executable, "-m", "delegit", "run", *words, "--agent", self.agent, "--retries", "0")
        print(done.stdout + done.stderr, end="")
        return done.stdout + done.stderr


@contextmanager
def trial(agent: str, script: list[Action], question: str | None = None) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as folder, ScriptedEndpoint(script, question) as endpoint:
        repo, home = Path(folder, "repo"), Path(folder, "home")
        repo.mkdir()
        home.mkdir()
        made = Trial(agent, repo, endpoint.environment(agent, home) | IDENTITY, endpoint)
        for name, text in FILES.items():
            (repo / name).write_text(text)
        for words in (("init",), ("add", "."), ("commit", "-m", "Start")):
            made.run("git", *words).check_returncode()
        yield made


def edit(agent: str) -> dict[str, bool]:
    instruction, edited = "Change the price of tea to 2.75", MENU.replace("2.50", "2.75")
    with trial(agent, [Write("menu.csv", edited, MENU)]) as it:
        print(it.run(agent, "--version").stdout.strip())
        config = (it.repo / ".git/config").read_text()
        said = it.step(instruction, "menu.csv", "--no-review")
        return {
            "the edit landed": (it.repo / "menu.csv").read_text() == edited,
            "the instruction reached the model": instruction in json.dumps(it.endpoint.requests),
            "no litter was committed": it.run("git", "ls-files").stdout.split() == list(FILES),
            "the checkout is clean": not it.run("git", "status", "--porcelain", "--ignored").stdout,
            "the config is untouched": (it.repo / ".git/config").read_text() == config,
            "tokens were counted": "tokens" in said,
            "no denial was made up": "denied" not in said,
        }


def rename(agent: str) -> dict[str, bool]:
    if agent == "aider":  # it has no tool for this, and runs no command
        with trial(agent, [Shell("mv menu.csv drinks.csv")]) as it:
            it.env["AIDER_EDIT_FORMAT"] = "diff"
            return {"the denial was shown": "undone: mv menu.csv" in it.step("Rename menu.csv to drinks.csv", ".")}
    forbidden = "mkdir scratch && python3 -c 1"
    script: list[Action] = [Shell("mkdir data && mv menu.csv data/drinks.csv"), Shell("rm old.txt"), Shell(forbidden)]
    if agent == "codex":  # any command may run in its sandbox, so the model asks to leave that
        script[-1] = Call("exec_command", {"cmd": forbidden, "sandbox_permissions": "require_escalated"})
    with trial(agent, script) as it:
        said = it.step("Move menu.csv to data/drinks.csv, and delete old.txt", "--no-review")
        return {
            "the move and the deletion landed": it.run("git", "ls-files").stdout == "data/drinks.csv\n",
            "the denial, and no other, was shown": said.count("denied") == 1 and forbidden in said,
        }


def ask(agent: str) -> dict[str, bool]:
    question, answer = "Is this edit honest?", f"It is **fine**.\n\n{json.dumps(list(range(60)))}"
    with trial(agent, [Say(answer)], question) as it:
        said = it.run(sys.executable, "-c", ASK, agent, f"{question} See @{it.repo}/menu.csv").stdout.strip()
        requests = it.endpoint.requests
    groups = [
        tool.get("functionDeclarations") or tool.get("tools") or [tool]
        for r in requests
        for tool in r.get("tools") or ()
    ]
    tools = {tool.get("function", tool).get("name") for group in groups for tool in group}
    return {
        "the answer came back whole and alone": said == answer,
        "no tool could edit": tools <= {"list_directory", "request_user_input"},
        "a path in the question sent no file": "cocoa" not in json.dumps(requests),
    }


def review(agent: str) -> dict[str, bool]:
    """The agent rewords a file, and then reviews that with no further set-up."""
    old = "Members must return every borrowed tool on Friday.\n\nLadders are inspected by the caretaker.\n"
    new, instruction = old.replace("every borrowed tool", "each borrowed implement"), "Make the tone more formal"
    with trial(agent, [Write("terms.md", new, old)], "# Your reply") as it:
        (it.repo / "terms.md").write_text(old)
        for words in (("add", "."), ("commit", "-m", "Add the terms")):
            it.run("git", *words).check_returncode()
        scripted = it.endpoint.reply_to

        def reply_to(request: Json) -> tuple[Call | Say, str]:
            prompt = max(_texts(request), key=lambda text: text.count("\n## Change "))
            return (Say(attentive(prompt)), "review") if "\n## Change " in prompt else scripted(request)

        it.endpoint.reply_to = reply_to
        said = it.step(instruction, "terms.md", "--strict")
        return {
            "it reviewed its own step": f"reviewed by {agent}" in said and (it.repo / "terms.md").read_text() == new
        }


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def main(agents: list[str]) -> int:
    failed = False
    for agent in agents or ["claude", "codex", "copilot", "gemini", "aider"]:
        claims = edit(agent) | rename(agent) | ask(agent) | review(agent)
        untrue = [f"not true: {claim}" for claim, holds in claims.items() if not holds]
        print(f"{agent}: {'; '.join(untrue) or 'ok'}\n")
        failed |= bool(untrue)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
