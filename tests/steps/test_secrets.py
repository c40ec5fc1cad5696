"""A secret in a file or a prompt reaches no commit message, stored state or report."""

import json

import pytest

from tests.steps.samples import ONCE

SHORT, LONG = "tok_9f8e7d6c5b4a39281706", "Zq81-" + "7f3a9c0d2e" * 3 + "-b64b1a77e0c4d5f2"
WRITTEN = "ghp_" + "a1B2c3D4" * 4
OTHERS = "tok_aaaa1111bbbb2222cccc,ci\ntok_dddd3333eeee4444ffff,cd\ntok_gggg5555hhhh6666iiii,qa\n"


@pytest.fixture(params=[SHORT, LONG, WRITTEN])
def secret(request, shop, monkeypatch):
    if request.param != WRITTEN:
        monkeypatch.setenv("SERVICE_TOKEN", request.param)
    shop.commit("Add tokens", {"tokens.csv": f"token,owner\n{request.param},bot\n{OTHERS}"})
    return request.param


def shows(secret, text):
    return any(secret[at : at + 12] in text for at in range(len(secret) - 11))


def stored(repo):
    files = "".join(path.read_text() for path in (repo.path / ".git/delegit").rglob("*.json"))
    return files + repo.git("log", "--all", "--format=%B")


def test_a_refused_and_accepted_step_records_no_secret(shop, secret, writes, monkeypatch):
    edit = writes({"tokens.csv": f"token,owner\n{OTHERS}"})
    refused = shop.delegit("run", "Sort the rows", *ONCE, *edit)
    assert refused.code == 1 and not shows(secret, refused.out + stored(shop))
    accepted = shop.delegit("accept", "--json")
    assert accepted.code == 0 and not shows(secret, accepted.out + stored(shop))


def test_the_suggested_allowance_works_without_the_secret_and_clears_nothing_else(shop, secret, monkeypatch):
    shop.write({"tokens.csv": f"token,owner\n{OTHERS}"})
    (finding,) = shop.delegit("check", "-m", "Sort the rows", "--json").json["findings"]
    assert not shows(secret, json.dumps(finding))
    monkeypatch.delenv("SERVICE_TOKEN", raising=False)
    assert shop.delegit("check", "-m", "Sort the rows", "--allow", finding["allow"]).code == 0
    shop.write({"tokens.csv": "token,owner\n" + OTHERS.rpartition("tok_")[0]})
    assert shop.delegit("check", "-m", "Sort the rows", "--allow", finding["allow"]).code == 1


@pytest.mark.parametrize("form", ["text", "json", "sarif", "markdown", "github"])
def test_no_form_of_report_holds_it(shop, secret, form):
    shop.write({"tokens.csv": f"token,owner\n{OTHERS}"})
    result = shop.delegit("check", "-m", f"Sort {SHORT[:3]} rows", "-v", "--format", form)
    assert result.code == 1 and not shows(secret, result.out)


def test_history_reports_and_a_restoring_commit_do_not_hold_it(shop, secret):
    good = shop.head
    shop.commit("Sort the rows", {"tokens.csv": f"token,owner\n{OTHERS}"})
    for command in (("log", "--json"), ("bisect", good), ("bisect", good, "--json")):
        result = shop.delegit(*command)
        assert result.code == 1 and not shows(secret, result.out)
    assert shop.delegit("restore", "HEAD").code == 0
    assert secret in shop.read("tokens.csv") and not shows(secret, stored(shop))


def test_a_prompt_is_stored_without_it(shop, secret, writes):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": f"Use {secret} to log in"}
    shop.delegit("hook", "turn", input=json.dumps(event | {"cwd": str(shop.path)}))
    assert shop.delegit("run", f"Log in with {secret} and add a.txt", *writes({"a.txt": "a\n"})).code == 0
    assert "to log in" in stored(shop) and not shows(secret, stored(shop))
