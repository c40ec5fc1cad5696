import os
import subprocess
import sys

import pytest

from delegit.cli.main import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_examples(cli, command):
    result = cli(command, "--help")
    assert result.code == 0
    assert f"  delegit {command}" in result.out


@pytest.mark.parametrize(
    ("error", "code", "said"),
    [
        (KeyboardInterrupt(), 130, "Interrupted"),
        (OSError(28, "No space left on device"), 2, "No space left"),
        (ZeroDivisionError("oops"), 2, "bug in delegit"),
    ],
)
def test_whatever_goes_wrong_there_is_no_traceback_and_one_json_document(repo, monkeypatch, error, code, said):
    def fail(*_, **__):
        raise error

    monkeypatch.delenv("DELEGIT_DEBUG")
    monkeypatch.setattr("delegit.cli.check.compare", fail)
    result = repo.delegit("check", "--json")
    assert result.code == code
    assert said in result.json["error"]["cause"]
    assert "Traceback" not in result.err


def test_shell_completion(cli, monkeypatch):
    for name, value in {"_DELEGIT_COMPLETE": "bash_complete", "COMP_WORDS": "delegit ch", "COMP_CWORD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert cli().out.split() == ["plain,check"]


def test_a_closed_pipe_is_not_a_refusal(repo):
    repo.write({"a.txt": "A line.\n"})
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command = [sys.executable, "-m", "delegit", "check"]
        done = subprocess.run(command, cwd=repo.path, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("command", [("check",), ("hook", "incoming", "HEAD")])
def test_two_forms_of_report_cannot_go_together(repo, command):
    result = repo.delegit(*command, "--json", "--format", "sarif")
    assert (result.code, "cannot go together" in result.json["error"]["cause"]) == (2, True)
