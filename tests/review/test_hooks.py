"""Open changes and the reviewer, in the git hooks and the turn hook."""

import json

import pytest

from delegit.guards import sessions
from tests.guards.test_turns import send
from tests.review.test_reading import FORMAL, SHIFTED, TERMS
from tests.steps.samples import ADD, DAMAGING

NEGATED = TERMS.replace("provided that nothing is", "unless the implements are")


@pytest.fixture
def terms(shop, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    shop.commit("Add the terms", {"terms.md": TERMS})
    return shop


@pytest.fixture
def configure(user_config):
    return lambda command: user_config.write_text(f"[reviewer]\nexec = {json.dumps(command)}\n")


def branch(repo, message, files):
    repo.git("switch", "-qc", "feature")
    repo.commit(message, files)
    repo.git("switch", "-q", "main")


def turn(repo, prompt, files):
    send(repo, "UserPromptSubmit", prompt=prompt)
    repo.write(files)
    return send(repo, "Stop")


def test_incoming_commits_are_reported_as_open_and_can_be_reviewed(terms, reviewer):
    branch(terms, FORMAL, {"terms.md": NEGATED})
    incoming = "hook", "incoming", "main", "feature"
    result = terms.delegit(*incoming)
    assert (result.code, "not verified: 1 rewritten paragraph" in result.out) == (0, True)
    assert terms.delegit(*incoming).out == result.out  # from the cache
    assert terms.delegit(*incoming, "--strict").code == 1
    fields = terms.delegit(*incoming, "--strict", *reviewer("attentive"), "--json").json
    assert (fields["verdict"], fields["verified"], fields["reviewed"]) == ("pass", False, True)
    assert terms.delegit(*incoming, *reviewer("wrong", "unless")).code == 1
    assert terms.delegit(*incoming).code == 0


def test_a_merge_says_what_was_not_verified(terms):
    branch(terms, FORMAL, {"terms.md": NEGATED})
    terms.delegit("hook", "install")
    merged = terms.git("merge", "--no-ff", "--no-edit", "feature", check=False)
    assert (merged.returncode, merged.stderr.count("negation unless new")) == (0, 1)


def test_a_merge_records_what_the_users_reviewer_cleared(terms, reviewer, configure, user_config):
    branch(terms, ADD, DAMAGING)
    terms.delegit("hook", "install")
    configure(reviewer("attentive").line)
    terms.git("merge", "--no-ff", "--no-edit", "feature")
    assert "Delegit-Reviewer: tee: Out of season." in terms.message()
    user_config.write_text("")
    assert terms.delegit("bisect").code == 0


def test_a_mistake_in_the_users_config_fails_only_the_review(terms, user_config):
    branch(terms, FORMAL, {"terms.md": SHIFTED})
    user_config.write_text('[reviewer]\nmodle = "gpt-5"\n')
    result = terms.delegit("hook", "incoming", "main", "feature")
    assert (result.code, "Did you mean 'model'" in result.out) == (0, True)


def test_a_turn_is_passed_in_silence_unless_a_fact_changed(terms):
    assert turn(terms, FORMAL, {"terms.md": TERMS.replace("every borrowed tool", "each borrowed implement")}) == {}
    answer = turn(terms, FORMAL, {"terms.md": NEGATED})
    assert "decision" not in answer
    assert "negation unless new" in answer["systemMessage"]


def test_the_users_reviewer_sends_an_agent_back(terms, reviewer, configure):
    configure(reviewer("wrong", "may return").line)
    answer = turn(terms, FORMAL, {"terms.md": SHIFTED})
    assert (answer["decision"], "terms.md:3" in answer["reason"]) == ("block", True)


def test_a_slow_reviewer_is_ended_before_the_agent_stops_waiting(terms, configure, monkeypatch):
    monkeypatch.setattr(sessions, "_REVIEW_SECONDS", 1)
    configure("sleep 600")
    answer = turn(terms, ADD, DAMAGING)
    assert (answer["decision"], "Honey" in answer["reason"]) == ("block", True)
