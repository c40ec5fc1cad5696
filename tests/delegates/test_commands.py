"""Commands, agents, and the processes that they start."""

import json
import os
import select
import signal
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from delegit.cli.delegate_options import default_delegate, delegate_options
from delegit.delegates import process
from delegit.delegates.agents import ask_agent
from delegit.delegates.keys import redact
from delegit.delegates.protocol import Reply
from delegit.delegates.spec import DelegateSpec
from delegit.errors import DelegitError

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses sh and process groups")

# A grandchild that shrugs off SIGTERM, and holds a pipe open for as long as it lives.
STUBBORN = "(trap '' TERM; exec 4>alive; echo >&4; : >started; sleep 600) & "


@pytest.fixture
def alive(tmp_path):
    """Gives b"\\n" once the grandchild has started, and b"" once it is dead."""
    os.mkfifo(tmp_path / "alive")
    pipe = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    yield lambda: os.read(pipe, 1) if select.select([pipe], [], [], 30)[0] else None
    os.close(pipe)


@posix
def test_a_timeout_ends_the_whole_group(tmp_path, alive):
    assert process.run(STUBBORN + "wait", tmp_path, timeout=1).failure == "timed out after 1 s"
    assert (alive(), alive()) == (b"\n", b"")


@posix
def test_nothing_outlives_a_command_that_succeeds(tmp_path, alive):
    assert process.run(STUBBORN + "until [ -e started ]; do sleep 0.01; done", tmp_path).failure is None
    assert (alive(), alive()) == (b"\n", b"")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_the_group_ends_when_delegit_does(tmp_path, alive, name):
    code = (
        "import pathlib, signal, sys; from delegit.delegates import process\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); process.run(sys.argv[1], pathlib.Path(sys.argv[2]))"
    )
    with subprocess.Popen([sys.executable, "-c", code, STUBBORN + "wait", tmp_path], stderr=subprocess.PIPE) as parent:
        assert alive() == b"\n"
        parent.send_signal(getattr(signal, name))
        assert alive() == b""


@posix
def test_gits_local_variables_are_dropped_and_its_others_kept(tmp_path, monkeypatch):
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_SSH_COMMAND"):
        monkeypatch.setenv(name, "marked")
    assert process.run("env | grep =marked", tmp_path).output == "GIT_SSH_COMMAND=marked"


@posix
def test_only_the_end_of_the_output_is_kept(tmp_path):
    finished = process.run("yes | head -c 1000000; printf '\\377end' >&2; exit 3", tmp_path)
    assert finished.failure == "exited with 3"
    assert finished.output.endswith("y\n\ufffdend")
    assert len(finished.output) <= 8000


@posix
def test_the_prompt_arrives_on_stdin_and_in_a_file_and_is_never_run(task_for):
    instruction = "Say $(touch made) `touch made` {{ 1 + 1 }} é"
    task = task_for({}, instruction, scope=("menu.csv",), feedback="lost the coffee row")
    outcome = DelegateSpec("exec", 'cat >stdin; cp "$DELEGIT_PROMPT_FILE" file').build().edit(task)
    assert outcome.failure is None
    assert sorted(path.name for path in task.worktree.iterdir()) == ["file", "stdin"]
    prompt = (task.worktree / "stdin").read_text(encoding="utf-8")
    assert prompt == (task.worktree / "file").read_text(encoding="utf-8")
    assert prompt.startswith(f"{instruction}\n")
    assert "menu.csv" in prompt
    assert "lost the coffee row" in prompt


@posix
def test_a_command_that_is_not_there_cannot_be_retried(task_for):
    with pytest.raises(DelegitError, match=r"could not start.*no-such-editor"):
        DelegateSpec("exec", "./no-such-editor").build().edit(task_for({}))


@posix
def test_keys_stay_out_of_output_labels_and_stored_state(task_for, monkeypatch):
    monkeypatch.setenv("VENDOR_API_KEY", "a-private-value")
    spec = DelegateSpec("exec", "echo a-private-value\necho $VENDOR_API_KEY \x1b")
    delegate = spec.build()
    assert "private" not in delegate.edit(task_for({})).output + delegate.label + json.dumps(spec.to_json())
    assert delegate.label.isprintable()
    assert DelegateSpec.from_json(json.loads(json.dumps(spec.to_json()))) == spec


def test_a_run_whose_key_was_only_in_its_command_cannot_be_resumed():
    with pytest.raises(DelegitError, match="was not stored"):
        DelegateSpec.from_json(DelegateSpec("exec", "MY_TOKEN=abc123abc123abc tool").to_json())


@pytest.mark.parametrize(
    "text",
    ["sk-proj-abc123abc123abc123", "Bearer abc123abc123", "tool --api-key abc123abc123", "https://me:abc123@host/"],
)
def test_what_looks_like_a_key_is_removed(text):
    assert "abc123" not in redact(text)


@pytest.mark.parametrize(
    "text", ["the task-list-of-2024-and-later", "API_KEY=$OTHER_KEY_2 tool", "sort --key=2", "Bearer certificates"]
)
def test_what_does_not_look_like_a_key_stays(text, monkeypatch):
    monkeypatch.setenv("DATABASE_PASSWORD", "certificates")
    assert redact(text) == text


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Put a program on PATH that prints its arguments, one to a line, and then runs `body`."""

    def install(name, body=""):
        (tmp_path / name).write_text(f'#!/bin/sh\nprintf "%s\\n" "$@"\n{body}\n')
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return install


@posix
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("claude", '{"modelUsage":{"m":{"inputTokens":200,"outputTokens":30,"cacheReadInputTokens":1000}}}'),
        ("codex", '{"usage":{"input_tokens":1200,"cached_input_tokens":9,"output_tokens":30}}'),
        ("gemini", '{"stats":{"total_tokens":1230,"input_tokens":1200,"output_tokens":30,"m":{"input_tokens":1200}}}'),
        ("copilot", "Duration   0s\nTokens     ↑ 1.2k (1.0k cached) • ↓ 30"),
        ("aider", "Tokens: 1.2k sent, 30 received."),
    ],
)
def test_each_preset_counts_its_tokens(program, task_for, name, said):
    program(name, f"echo '{said}'; yes a long last message | head -n 1000")
    outcome = DelegateSpec("agent", name).build().edit(task_for({}))
    assert (outcome.failure, outcome.input_tokens, outcome.output_tokens) == (None, 1200, 30)
    assert len(outcome.output) <= 8000


DENIALS = {
    "claude": '{"permission_denials":[{"tool_use_id":"c1","tool_input":{"command":"make \\"a\\""}}]}',
    "codex": '{"item":{"command":"ls","aggregated_output":"","exit_code":1,"status":"failed"}}\n'
    '{"item":{"command":"make \\"a\\"","aggregated_output":"","exit_code":null,"status":"failed"}}',
    "copilot": '✗ Run (shell)\n  │ ls\n  └ 1 line\n\n✗ Run (shell)\n  │ make "a"\n  └ Permission denied because no',
    "gemini": '{"tool_id":"c1","parameters":{"command":"ls"}}\n'
    '{"tool_id":"c2","parameters":{"command":"make \\"a\\""}}\n'
    '{"tool_id":"c1","status":"success"}\n{"tool_id":"c2","status":"error","error":{"type":"policy_violation"}}',
    "aider": 'README.md\n```sh\nls\n```\n\n```bash\nmake "a"\n```\n\nTokens: 2.5k sent, 11 received.\n\nmake "a"',
}


@posix
@pytest.mark.parametrize("name", DENIALS)
def test_what_an_agent_was_denied_is_shown_though_its_step_lands(program, repo, name):
    program(name, f"mv old.txt new.txt; cat <<'END'\n{DENIALS[name]}\nEND")
    repo.commit("Start", {"old.txt": "Some words.\n"})
    done = repo.delegit("run", "Rename old.txt to new.txt", "--agent", name)
    assert (done.code, done.err.count("denied"), 'undone: make "a"' in done.err) == (0, 1, True)


@posix
def test_a_question_is_put_in_an_empty_folder_and_only_stdout_is_the_answer(program, user_config):
    program("claude", 'echo a warning >&2; echo "[$(ls -A)] $DELEGIT_HOOKS"; cat; yes é | head -n 9000')
    user_config.write_text('[agents.claude]\nargs = ["--edit"]\nask.args = ["--model", "mine"]\n')
    reply = ask_agent("claude", "Is it so?\n")
    assert "--tools\n\n" in reply.text
    assert reply.text.endswith("--model\nmine\n[] off\nIs it so?" + "\né" * 9000)
    assert (reply.failure, "warning" in reply.text, "--edit" in reply.text) == (None, False, False)


@posix
@pytest.mark.parametrize(
    ("body", "text", "failure"),
    [
        ('echo "<"; cat "$1"; echo ">"', "Why?", None),
        ("echo Log in first; exit 3", "", "scribe exited with 3 (Log in first)"),
        ("echo Hello", "", "scribe gave no answer (Hello)"),
    ],
)
def test_a_user_can_describe_how_to_ask_an_agent(program, user_config, body, text, failure):
    program("scribe", body)
    user_config.write_text('[agents.scribe.ask]\ncommand = ["scribe", "{prompt_file}"]\nanswer = "(?s)<(.*)>"\n')
    assert ask_agent("scribe", "Why?") == Reply(text, failure)


@posix
def test_an_agent_that_does_not_answer_is_ended(program):
    program("gemini", "sleep 60")
    assert "timed out" in ask_agent("gemini", "Why?", 0.1).failure


@posix
def test_a_user_can_add_to_a_preset(program, task_for, user_config):
    program("aider", 'echo "$STYLE $(git config user.name)"')
    user_config.write_text('[agents.aider]\nargs = ["--model", "mine"]\nenv.STYLE = "terse"\n')
    delegate = DelegateSpec("agent", "aider").build()
    output = delegate.edit(task_for({"-a b.csv": "x"}, scope=(".",))).output
    assert output.endswith("--model\nmine\n--\n./-a b.csv\nterse aider")
    assert "tea" not in output
    assert (delegate.label, delegate.litter) == ("agent aider", (".aider*",))


@posix
def test_a_user_can_describe_an_agent(program, task_for, user_config):
    program("scribe", 'cat "${1#--from=}"; exit 4')
    user_config.write_text('[agents.scribe]\ncommand = ["scribe", "--from={prompt_file}", "{files}"]\n')
    outcome = DelegateSpec("agent", "scribe").build().edit(task_for({"unscoped.txt": "x"}))
    assert outcome.failure == "scribe exited with 4"
    assert outcome.output.splitlines()[1:] == ["Set tea to 4"]


@pytest.mark.parametrize(
    ("config", "why"),
    [
        ("", "no agent 'mine'"),
        ("agents.mine = 1", "must be a table"),
        ("agents.mine.litter = []", "no command"),
        ("agents.mine.command = 'git'", "list of strings"),
        ("agents.mine.command = ['no-such-agent']", "not on PATH"),
        ("agents.mine = {command = ['git'], env.A = 1}", "a string"),
        ("agents.mine = {command = ['git'], usage.input = '('}", "no regular expression"),
        ("agents.mine = {command = ['git'], usage.input = 'a'}", "one group"),
    ],
)
def test_a_bad_preset_is_named(user_config, config, why):
    user_config.write_text(config)
    with pytest.raises(DelegitError, match=why):
        DelegateSpec("agent", "mine").build()


def chosen(*arguments):
    command = click.command()(delegate_options(lambda delegate: delegate or default_delegate()))
    return CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False).return_value


def test_the_options_give_a_spec(user_config):
    user_config.write_text('model = "usual"')
    assert chosen("--model", "m", "--base-url", "http://x/v1/") == DelegateSpec("model", "m", "http://x/v1")
    assert chosen("--exec", "true") == DelegateSpec("exec", "true")
    assert chosen() == DelegateSpec("model", "usual")


@pytest.mark.parametrize(
    ("arguments", "why"),
    [("", "No delegate"), ("--model m --agent a", "More than one"), ("--base-url x", "needs"), ("--exec=", "empty")],
)
def test_options_that_name_no_one_delegate_are_refused(arguments, why):
    with pytest.raises(DelegitError, match=why):
        chosen(*arguments.split())
