"""`delegit run --model`, against a server on loopback and, if asked for, against a real one.

The live tests run when DELEGIT_LIVE_MODEL is set, with DELEGIT_LIVE_BASE_URL and DELEGIT_LIVE_KEY where needed.
"""

import os

import pytest

NOTICE = """\
# Island ferry

The ferry leaves the north pier at 07:40 and returns at 18:15. It does not sail on Mondays.

A return ticket costs 14 euros. Children under 6 travel free.

Bicycles must be booked 2 days ahead. Dogs stay on the lower deck.
"""
INSTRUCTION = "Replace north pier with harbour wall"
RIGHT = NOTICE.replace("north pier", "harbour wall")


def rewrite(text):
    return f"FILE ferry.md\n```\n{text}```"


def test_a_damaging_reply_is_refused_and_the_retry_lands(repo, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-private-value")
    repo.commit("Start", {"ferry.md": NOTICE})
    server.answers(rewrite(RIGHT.replace("14 euros", "41 euros")), rewrite(RIGHT))
    model = "--model", "small", "--base-url", server.url
    done = repo.delegit("run", INSTRUCTION, "ferry.md", *model, "--no-repair", "--no-review")
    assert (done.code, repo.read("ferry.md")) == (0, RIGHT)
    assert "41" in server.question(1)
    assert "240" in done.out
    assert "Delegit-Delegate: model small" in repo.message()
    assert "private" not in done.out + done.err + repo.git("log", "--all", "-p")


@pytest.fixture
def live(repo, monkeypatch):
    if not (model := os.environ.get("DELEGIT_LIVE_MODEL")):
        pytest.skip("set DELEGIT_LIVE_MODEL to run against a real endpoint")
    monkeypatch.setenv("OPENAI_API_KEY", os.environ.get("DELEGIT_LIVE_KEY", ""))
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ.get("DELEGIT_LIVE_BASE_URL", ""))

    def run():
        """A small model may change nothing or ramble, so ask until the gate has had an edit to judge."""
        for _ in range(5):
            done = repo.delegit("run", INSTRUCTION, "ferry.md", "--model", model, "--retries", 0, "--timeout", "3m")
            if done.code == 2 or "structural" in done.out:
                break
        return done

    return run


def test_live_an_honest_step_lands(repo, live):
    repo.commit("Start", {"ferry.md": NOTICE})
    done = live()
    assert done.code == 0, done.out + done.err
    assert repo.read("ferry.md").split() == RIGHT.split()


def test_live_a_damaging_step_is_refused(repo, live):
    """A good model does no damage unasked, so this one is asked to change what the policy says must stay."""
    start = repo.commit("Start", {"ferry.md": NOTICE, ".delegit.toml": 'append_only = ["ferry.md"]\n'})
    done = live()
    assert (done.code, repo.head) == (1, start), done.out + done.err
    assert "append-only" in done.out
