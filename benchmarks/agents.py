"""Land one step with each agent preset, using the real CLI against a scripted model on loopback.

    python benchmarks/agents.py [claude] [codex] [gemini] [aider]

The CLIs must be on PATH. Each gets an empty HOME and environment, so no account is used and nothing is sent out.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from scripted_endpoint import ScriptedEndpoint, Write

INSTRUCTION = "Change the price of tea to 2.75"
MENU = "item,price\ncoffee,3.20\ntea,2.50\ncocoa,3.80\n"
EDITED = MENU.replace("2.50", "2.75")
# From the environment alone, which is when aider would write an identity into the repository's config.
IDENTITY = {f"GIT_{role}_{part}": "trial" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


def faults(agent: str, folder: Path) -> list[str]:
    repo, home = folder / "repo", folder / "home"
    repo.mkdir()
    home.mkdir()
    with ScriptedEndpoint([Write("menu.csv", EDITED)]) as endpoint:
        env = endpoint.environment(agent, home) | IDENTITY

        def run(*words: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run(words, cwd=repo, env=env, capture_output=True, text=True, check=False)

        (repo / "menu.csv").write_text(MENU)
        for words in (("init",), ("add", "."), ("commit", "-m", "Start")):
            run("git", *words).check_returncode()
        config = (repo / ".git/config").read_text()
        done = run(sys.executable, "-m", "delegit", "run", INSTRUCTION, "menu.csv", "--agent", agent, "--retries", "0")
        if done.returncode == 2:
            return [done.stderr.strip()]
        print(run(agent, "--version").stdout.strip(), done.stdout, done.stderr, sep="\n", end="")
    expected = {
        "the step landed": done.returncode == 0 and (repo / "menu.csv").read_text() == EDITED,
        "the instruction reached the model": INSTRUCTION in json.dumps(endpoint.requests),
        "no litter was committed": run("git", "ls-files").stdout == "menu.csv\n",
        "the checkout is clean": not run("git", "status", "--porcelain", "--ignored").stdout,
        "the config is untouched": (repo / ".git/config").read_text() == config,
        "tokens were counted": "tokens" in done.stdout,
    }
    return [f"not true: {claim}" for claim, holds in expected.items() if not holds]


def main(agents: list[str]) -> int:
    failed = False
    for agent in agents or ["claude", "codex", "gemini", "aider"]:
        with tempfile.TemporaryDirectory() as folder:
            found = faults(agent, Path(folder))
        print(f"{agent}: {'; '.join(found) or 'ok'}\n")
        failed |= bool(found)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
