"""Kill a run at random moments. Each time, check that nothing is lost and that it resumes to the same final tree."""

import contextlib
import os
import random
import shlex
import signal
import subprocess
import sys
import time
from collections import Counter

STEPS = 6
TABLE = "id,item,price\n" + "".join(
    f"{100 + n},Item {n} of the range,{n * 7 % 23}.{n * 13 % 90 + 10}\n" for n in range(20)
)
MINE = {"notes.txt": "unstaged\n", "staged.txt": "staged\n", "untracked.txt": "untracked\n", ".env": "ignored\n"}

# The first attempt at step 2 fails its check, and step 4 writes no files and drops a row that repair puts back.
DELEGATE = """
n=$(sed -n '1s/[^0-9]//gp' "$DELEGIT_PROMPT_FILE")
echo "90$n,Batch $n,1.00" >>table.csv
mkdir -p "batches/$n" && for k in 1 2 3 4 5 6 7 8; do echo "Batch $n, part $k" >"batches/$n/$k.txt"; done
if [ $n = 2 ] && ! grep -q refused "$DELEGIT_PROMPT_FILE"; then touch broken; fi
if [ $n = 4 ]; then grep -v '^107,' table.csv >t; mv t table.csv; rm -r batches/4; fi
"""
WAYS = {
    "kill -9 of delegit": lambda pid: os.kill(pid, signal.SIGKILL),
    "kill -9 of its process group": lambda pid: os.killpg(pid, signal.SIGKILL),
    "Ctrl-C": lambda pid: os.killpg(pid, signal.SIGINT),
}


class Trial:
    """A repository with uncommitted work of each kind, and a plan to run on it."""

    def __init__(self, folder):
        self.path, self.temp = folder / "repo", folder / "temp"
        self.path.mkdir(parents=True)
        self.temp.mkdir()
        self.env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "TMPDIR": str(self.temp), "GIT_OPTIONAL_LOCKS": "0"}
        self.git("init", "-q", "--initial-branch=main")
        self.git("config", "user.name", "Trial")
        self.git("config", "user.email", "trial@example.invalid")
        for name, text in {"table.csv": TABLE, "notes.txt": "notes\n", ".gitignore": ".env\n"}.items():
            (self.path / name).write_text(text)
        self.git("add", "-A")
        self.git("commit", "-qm", "Start")
        for name, text in MINE.items():
            (self.path / name).write_text(text)
        self.git("add", "staged.txt")
        self.status = self.git("status", "--porcelain", "--ignored")
        steps = (f'[[step]]\ninstruction = "Add a row and files for batch {n}"\n' for n in range(1, STEPS + 1))
        (folder / "plan.toml").write_text('check = "test ! -e broken"\n' + "".join(steps))
        (folder / "delegate.sh").write_text(DELEGATE)
        self.arguments = ["--plan", folder / "plan.toml", "--exec", f"sh {shlex.quote(str(folder / 'delegate.sh'))}"]

    def git(self, *args):
        return subprocess.check_output(["git", *args], cwd=self.path, env=self.env, text=True)

    def start(self):
        """Returns the process once there is a run to kill: one that has not got that far has touched nothing."""
        state = self.path / ".git/delegit/plan.json"
        command = [sys.executable, "-m", "delegit", "run", *(["--resume"] if state.exists() else self.arguments)]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        # A background job ignores Ctrl-C, and its children would too.
        streams["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        process = subprocess.Popen(command, cwd=self.path, env=self.env, text=True, start_new_session=True, **streams)
        while not (self.path / ".git/delegit").exists() and process.poll() is None:
            time.sleep(0.002)
        return process

    def trees(self):
        return self.git("log", "--reverse", "--format=%T %(trailers:key=Delegit-Step,valueonly,separator=%x20)").split(
            "\n"
        )[:-1]

    def settle(self):
        """Wait for a git that was at work. It outlives a kill, to finish what it began."""
        import fcntl

        with contextlib.suppress(FileNotFoundError), (self.path / ".git/delegit/writing").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH)

    def verify(self, expected):
        """The branch is at a passed step, and the user's work is as it was. Returns how many steps have landed."""
        self.settle()
        trees = self.trees()
        assert trees == expected[: len(trees)], "the branch is not at a passed step"
        assert self.git("status", "--porcelain", "--ignored") == self.status, "the checkout is not as it was"
        assert {name: (self.path / name).read_text() for name in MINE} == MINE, "uncommitted work has changed"
        assert not list((self.path / ".git").glob("*.lock")), "a lock file of git's is left"
        return len(trees) - 1

    def finish(self):
        process = self.start()
        output = process.communicate()[0]
        assert process.returncode == 0, output


def kill_runs(folder, kills, seed):
    """Returns the kills by their way, and by the number of steps that had landed."""
    chance, ways, moments = random.Random(seed), Counter(), Counter()
    whole = Trial(folder / "whole")
    process = whole.start()
    began = time.monotonic()
    output = process.communicate()[0]
    seconds, expected = time.monotonic() - began, whole.trees()
    assert len(expected) == STEPS + 1, output
    for number in range(kills * 10):
        if ways.total() == kills:
            break
        trial = Trial(folder / str(number))
        process = trial.start()
        time.sleep(chance.uniform(0, seconds))
        way = chance.choice(list(WAYS))
        if process.poll() is None:
            WAYS[way](process.pid)
        output = process.communicate()[0]
        if process.returncode == 0:  # it had finished
            continue
        assert process.returncode in (130, -signal.SIGKILL, -signal.SIGINT), output
        ways[way] += 1
        moments[trial.verify(expected)] += 1
        trial.finish()
        assert trial.verify(expected) == STEPS
        trial.git("fsck", "--no-dangling", "--no-progress")
    return ways, moments
