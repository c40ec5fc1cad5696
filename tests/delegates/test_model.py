"""The real client against a server on loopback."""

import json

import pytest

from delegit.delegates.endpoint import find_endpoint
from delegit.delegates.settings import load_settings
from delegit.delegates.spec import DelegateSpec
from delegit.errors import DelegitError
from tests.delegates.loopback import Response, completion, error

GOOD = "FILE menu.csv\n```\ntea,4\n```"
KEY = "a-private-value"


@pytest.fixture
def task(task_for):
    return task_for({"menu.csv": "tea,3\n"})


def ask(server, task, *responses):
    server.answers(*responses)
    return DelegateSpec("model", "small", server.url).build().edit(task)


def menu(task):
    return (task.worktree / "menu.csv").read_text()


def test_a_good_reply_is_applied_and_its_tokens_counted(server, task):
    outcome = ask(server, task, GOOD)
    assert (outcome.failure, outcome.input_tokens, outcome.output_tokens) == (None, 120, 30)
    assert menu(task) == "tea,4\n"
    assert server.requests[0]["path"] == "/v1/chat/completions"
    assert server.requests[0]["body"]["model"] == "small"


@pytest.mark.parametrize(
    "response",
    [
        completion(GOOD, "eos"),
        completion([{"type": "thinking", "text": "DELETE menu.csv\n"}, {"type": "text", "text": GOOD}]),
        completion(f"<think>\nDELETE menu.csv\n</think>\n{GOOD}"),
        completion(f"A draft:\n{GOOD.replace('4', '5')}\nNo, that is wrong.\n</think>\n\n{GOOD}"),
        completion(f"DELETE menu.csv\nNo.</think>{GOOD}"),
        completion(f"{GOOD}\nI left the </think> tag alone."),
    ],
)
def test_each_form_of_a_whole_reply_is_applied(server, task, response):
    assert (ask(server, task, response).failure, menu(task)) == (None, "tea,4\n")


@pytest.mark.parametrize(
    "reply",
    ["FILE menu.csv\n```\n</think>\n```", "EDIT menu.csv\n<<<<<<< SEARCH\ntea,3\n=======\n</think>\n>>>>>>> REPLACE"],
)
def test_a_closing_tag_in_a_file_is_no_end_of_thoughts(server, task, reply):
    assert (ask(server, task, reply).failure, menu(task)) == (None, "</think>\n")


@pytest.mark.parametrize(
    ("rows", "read", "is_cut"),
    [
        (2000, 4096, True),
        (2000, 3000, True),
        (600, 4095, True),
        (200, 4096, False),
        (600, 5200, False),
        (2000, 0, False),
    ],
)
def test_nothing_is_applied_if_the_server_cut_the_prompt(server, task_for, rows, read, is_cut):
    task = task_for({"menu.csv": "".join(f"tea,{1000 + n},2.50\n" for n in range(rows))})
    failure = ask(server, task, completion(GOOD, read=read)).failure
    assert (f"cut the prompt to {read:,} tokens" in (failure or ""), menu(task) != "tea,4\n") == (is_cut, is_cut)


def test_the_model_is_shown_its_scope_and_nothing_else(server, task_for, tmp_path):
    contents = {"menu.csv": "tea,3\r\n", "logo.png": b"\x89PNG\0\0", "style.md": "Be brief\n", ".env": "hidden\n"}
    task = task_for(contents, files=("menu.csv", "logo.png", "link"), context=("style.md",), feedback="lost coffee")
    (tmp_path / "private").write_text("hidden\n")
    (task.worktree / "link").symlink_to(tmp_path / "private")
    ask(server, task, GOOD)
    for part in ("FILE menu.csv\n```\ntea,3\n```", "logo.png", "Be brief", "lost coffee", "Set tea to 4"):
        assert part in server.question()
    assert "hidden" not in server.question()


@pytest.mark.parametrize(
    ("response", "why"),
    [
        (completion(GOOD, "length"), "length limit"),
        (completion(GOOD, None), "cut off"),
        (completion(GOOD, "content_filter"), "content filter"),
        (completion(GOOD, "tool_calls"), "cut off"),
        (completion(None), "empty"),
        (completion(None, refusal="No."), "declined"),
        (completion(GOOD[:-3]), "never closed"),
        (completion(GOOD.replace("4", "\ud800")), "has no"),
        (error(200, "overloaded"), "overloaded"),
        (Response('{"choices": []}'), "no reply"),
        (Response('{"choices": [7], "usage": "many"}'), "cut off"),
        (Response(completion(GOOD).body[:-20]), "not JSON"),
        (Response(f"data: {completion(GOOD, None).body}\n\n", content_type="text/event-stream"), "cut off"),
        (error(400, "the request exceeds the available context size"), "name fewer paths"),
        (error(500, "the request exceeds the available context size"), "name fewer paths"),
        (error(200, "This model's maximum context length is 8192 tokens"), "name fewer paths"),
        (error(400, "prompt is too long: 210000 tokens > 200000 maximum"), "name fewer paths"),
        (error(400, "The input token count (9) exceeds the maximum number of tokens allowed (8)"), "name fewer paths"),
        (error(422, "`inputs` tokens + `max_new_tokens` must be <= 4097"), "name fewer paths"),
        (Response('{"error": {"code": "context_length_exceeded", "message": "No."}}', 400), "name fewer paths"),
        (completion(GOOD, "model_length"), "name fewer paths"),
        (completion(f"<think>\n{GOOD}"), "empty"),
    ],
)
def test_a_bad_reply_fails_the_attempt_and_changes_nothing(server, task, response, why):
    assert why in ask(server, task, response).failure
    assert menu(task) == "tea,3\n"


@pytest.mark.parametrize(
    ("response", "cause", "hint"),
    [
        (Response("<html>Sign in</html>", content_type="text/html"), "other than a chat completion", "/v1"),
        (error(401, f"Incorrect key: {KEY}"), "401", "OPENAI_API_KEY"),
        (error(404, "no such model"), "no such model", "small"),
        (error(429, "slow down"), "429", "quota"),
        (error(429, "Request too large for this model on tokens per min"), "429", "quota"),
        (error(503, "loading"), "503", "later"),
        (error(500, "context deadline exceeded"), "500", "later"),
        (completion(GOOD)._replace(missing=50), "Cannot reach", "--base-url"),
    ],
)
def test_an_endpoint_that_cannot_work_is_an_error_with_a_way_out(server, task, monkeypatch, response, cause, hint):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(DelegitError, match=cause) as raised:
        ask(server, task, response)
    assert hint in raised.value.hint
    assert KEY not in raised.value.cause
    assert menu(task) == "tea,3\n"


def test_a_server_that_has_stopped_is_named(server, task):
    server.stop()
    with pytest.raises(DelegitError, match=f"Cannot reach {server.url}"):
        ask(server, task, GOOD)


def test_a_passing_fault_is_retried(server, task):
    assert ask(server, task, error(503, "loading"), GOOD).failure is None


def test_a_silent_server_times_out(server, task_for):
    outcome = ask(server, task_for({"menu.csv": "tea,3\n"}, timeout=0.2), Response("", hangs=True))
    assert "no reply within 0.2 s" in outcome.failure


def test_the_key_is_sent_and_never_shown(server, task, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    outcome = ask(server, task, f"DELETE {KEY}")
    assert server.requests[0]["headers"]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in repr(outcome)


def test_too_much_text_is_refused_before_it_is_sent(server, task_for):
    with pytest.raises(DelegitError, match="too many"):
        ask(server, task_for({"big.txt": "some words\n" * 200_000}), GOOD)
    assert not server.requests


@pytest.mark.parametrize(
    ("version", "path", "header"),
    [
        ("", "/openai/v1/chat/completions", "Authorization"),
        ("2024-10-21", "/openai/deployments/mine/chat/completions?api-version=2024-10-21", "api-key"),
    ],
)
def test_azure(server, task, monkeypatch, version, path, header):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"{server.root}/")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_VERSION", version)
    server.answers(GOOD)
    assert DelegateSpec("model", "mine").build().edit(task).failure is None
    assert server.requests[0]["path"] == path
    assert server.requests[0]["headers"][header].endswith(KEY)


def test_the_users_config_names_the_endpoint_its_key_and_request_fields(server, task, user_config, monkeypatch):
    user_config.write_text(f'base_url = {json.dumps(server.url)}\nkey_variable = "MINE"\nrequest.temperature = 0\n')
    monkeypatch.setenv("MINE", KEY)
    server.answers(f"{KEY}\n{GOOD}")
    assert KEY not in DelegateSpec("model", "small").build().edit(task).output
    assert server.requests[0]["headers"]["Authorization"] == f"Bearer {KEY}"
    assert server.requests[0]["body"]["temperature"] == 0
    assert find_endpoint(f"{server.root}/other", load_settings()).key is None


def test_the_flag_comes_before_the_environment_and_that_before_the_config(server, user_config, monkeypatch):
    user_config.write_text(f'base_url = "{server.root}/config"')
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.root}/environment")
    assert find_endpoint(f"{server.root}/flag/", load_settings()).url == f"{server.root}/flag"
    assert find_endpoint(None, load_settings()).url == f"{server.root}/environment"


def test_no_key_is_found_out_before_any_request():
    with pytest.raises(DelegitError, match="OPENAI_API_KEY is not set"):
        DelegateSpec("model", "small").build()


@pytest.mark.parametrize("url", ["localhost:1/v1", "http://", "http://[", f"http://me:{KEY}@x/v1", f"http://x?k={KEY}"])
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(DelegitError, match="URL") as raised:
        find_endpoint(url, load_settings())
    assert KEY not in raised.value.cause


@pytest.mark.parametrize(
    ("text", "why"),
    [("base_uri = 'x'", "unknown key"), ("model = 3", "a string"), ("model =", "not valid"), ("version = 2", "newer")],
)
def test_a_bad_config_is_named(user_config, text, why):
    user_config.write_text(text)
    with pytest.raises(DelegitError, match=why):
        load_settings()
