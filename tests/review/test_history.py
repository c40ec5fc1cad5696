"""`log` and `bisect` with a reviewer."""

import pytest

from tests.history.stock import NEW, START, save, without

POLICY = "# Returns\n\nCustomers must bring the receipt to the counter.\n\nRefunds take about a week to arrive.\n"
LOOSER = POLICY.replace("Customers must bring the receipt to the counter", "Shoppers may show a receipt at our desk")


@pytest.fixture
def commits(repo):
    repo.commit("Start", {"policy.md": POLICY})
    return [
        save(repo, "Add the stock", START),
        save(repo, "Sort the rows by item", sorted(START)),
        repo.commit("Reword the policy", {"policy.md": LOOSER}),
        save(repo, "Add the lantern row", [*without(sorted(START), "rope"), NEW[0]]),
        repo.commit("Add the hours", {"policy.md": f"{LOOSER}\nWe open at nine on weekdays.\n"}),
    ]


def test_each_commit_is_marked_and_rulings_are_cached(repo, commits, reviewer):
    named, span = reviewer("attentive", "may show"), f"{commits[0]}.."
    alone = repo.delegit("bisect", commits[0], "--json").json
    assert [alone["assurance"][id] for id in commits[1:4]] == ["verified", "neither", "neither"]
    first = repo.delegit("log", span, "--json", *named).json
    marks = [(entry["verdict"], entry["verified"], entry["reviewed"]) for entry in first["commits"]]
    assert marks[:3] == [("pass", True, False), ("fail", False, True), ("pass", False, True)]
    asked = len(named.prompts)
    assert repo.delegit("log", span, "--json", *named).json == first
    found = repo.delegit("bisect", commits[0], *named)
    assert f"First bad commit: {commits[2][:7]}. 1 culprit" in found.out and "delegit restore" not in found.out
    assert "reviewed" in repo.delegit("log", span, *named).out and len(named.prompts) == asked
    assert repo.delegit("bisect", commits[0], "--json").json == alone


def test_a_failed_review_is_told_and_tried_again(repo, commits, sealed):
    failing = ("--reviewer-exec", "echo >> ~/calls; exit 3")
    for calls in (1, 2):
        result = repo.delegit("log", f"{commits[2]}..{commits[3]}", *failing)
        assert (result.code, (sealed / "calls").read_text().count("\n")) == (1, calls) and "Not reviewed" in result.out


def test_an_answer_that_fell_short_is_not_paid_for_twice(repo, commits, reviewer):
    named = reviewer("approving")
    for _ in range(2):
        assert "no use as a reviewer" in repo.delegit("bisect", commits[2], commits[3], *named).out
    assert len(named.prompts) == 1


def test_a_fault_that_the_reviewer_raised_can_be_put_back_or_kept(repo, reviewer, writes):
    start = repo.commit("Start", {"policy.md": POLICY})
    edit = writes({"policy.md": LOOSER.replace("take about a week to arrive", "arrive in about a week")})
    assert repo.delegit("run", "Reword the policy", "--retries", 0, *edit, *reviewer("wrong", "may show")).code == 1
    assert (repo.delegit("review", 1, "--keep", "open").code, repo.head) == (1, start)
    assert repo.delegit("review", 1, "--put-back", "errors").code == 0
    assert "must bring" in repo.read("policy.md") and "arrive in about" in repo.read("policy.md")
