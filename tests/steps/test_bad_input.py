"""Each either works, or exits 2 with the cause and the way out and with nothing changed."""

import pytest

from delegit.git import Repo
from delegit.steps.session import exclusive
from tests.steps.samples import ADD, HONEST, NOTES, state

RUN = ("run", ADD, "--exec", "echo x >x")


def assert_trouble(result, *words):
    assert (result.code, result.out) == (2, "")
    assert len(result.err.strip().splitlines()) >= 2
    for word in words:
        assert word in result.err


@pytest.mark.parametrize("command", [RUN, ("check",), ("show",), ("accept",), ("undo",), ("gc",), ("init",)])
def test_no_repository(cli, tmp_path, command):
    assert_trouble(cli(*command, cwd=tmp_path), "not in a git repository", "git init")


@pytest.mark.parametrize("command", [RUN, ("show",), ("accept",), ("undo",), ("check", "HEAD")])
def test_no_commits(repo, command):
    assert_trouble(repo.delegit(*command), "no commits")


def test_a_detached_head_works(shop, writes):
    base = shop.head
    shop.git("switch", "-q", "--detach")
    assert shop.delegit("run", ADD, *writes(HONEST)).code == 0
    assert shop.git("rev-parse", "HEAD~", "main").split() == [base, base]


def test_a_merge_in_progress(shop):
    shop.git("switch", "-qc", "side")
    shop.commit("Side", {"side.txt": "s\n"})
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", "--no-ff", "--no-commit", "side")
    assert_trouble(shop.delegit(*RUN), "merge is in progress", "git merge --abort")


def test_no_identity(shop, sealed):
    (sealed / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert_trouble(shop.delegit(*RUN), "no identity", "user.email")


def test_no_git(shop, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert_trouble(shop.delegit("check"), "git is not on the PATH")


def test_a_second_run_at_once(shop):
    with Repo.open(shop.path) as repo, exclusive(repo):
        assert_trouble(shop.delegit(*RUN), "Another delegit run")


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ((*RUN, "nowhere.csv"), "no 'nowhere.csv'"),
        ((*RUN, "untracked.txt"), "not committed"),
        ((*RUN, "notes.md"), "uncommitted changes"),
        ((*RUN, "../elsewhere"), "outside the repository"),
        ((*RUN, "--allow", " "), "allowance is empty"),
        ((*RUN, "--retries", "-1"), "--retries"),
        ((*RUN, "--timeout", "soon"), "not a duration"),
        ((*RUN, "--resume"), "Give an INSTRUCTION"),
        (("run", " ", "--exec", "true"), "instruction is empty"),
        (("run", ADD), "No delegate"),
        (("run", ADD, "--model", "gpt"), "OPENAI_API_KEY"),
        (("run", "--resume"), "no run to resume"),
        (("run", "--plan", "nowhere.toml"), "Cannot read the plan"),
        (("check", "nowhere"), "not a commit"),
        (("check", "HEAD", "notes.md"), "is a path"),
        (("log", "notes.md"), "delegit bisect -- PATH"),
        (("bisect", "."), "after `--`"),
        (("restore", "notes.md"), "after `--`"),
        (("check", "HEAD", "HEAD", "--staged"), "at most one"),
        (("chek",), "Did you mean 'check'?"),
        (("undo", "HEAD"), "not a step"),
    ],
)
def test_bad_arguments(shop, args, said):
    shop.write({"untracked.txt": "u\n", "notes.md": NOTES + "dirty\n"})
    before = state(shop)
    assert_trouble(shop.delegit(*args), said)
    assert said in shop.delegit(*args, "--json").json["error"]["cause"] + shop.delegit(*args).err
    assert state(shop) == before


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no steps"),
        ("[[step]\n", "not valid TOML"),
        ("version = 2", "newer delegit"),
        ('[[step]]\ninstruction = "a"\n[[step]]\ninstruction = "b"\npath = "x"', "Step 2 of plan.toml has an unknown"),
        ("[[step]]\npaths = []", "no instruction"),
        ("[[step]]\ninstruction = 3", "'instruction'"),
        ('[[step]]\ninstruction = "a"\npaths = ["../x"]', "inside the repository"),
        ('retries = true\n[[step]]\ninstruction = "a"', "whole number"),
        ('on_refusal = "go"\n[[step]]\ninstruction = "a"', "'skip'"),
        ('base_url = "http://127.0.0.1:1"\n[[step]]\ninstruction = "a"', "unknown key 'base_url'"),
    ],
)
def test_bad_plans(shop, text, said):
    shop.write({"plan.toml": text})
    assert_trouble(shop.delegit("run", "--plan", "plan.toml", "--exec", "true"), said)


@pytest.mark.parametrize(
    ("text", "said"),
    [("flor = 0.9", "'floor'"), ("[run]\nretry = 1", "'retries'"), ("run = 3", "[run]"), (b"\xff", "not valid TOML")],
)
def test_bad_config_is_named_and_its_mending_passes(shop, text, said):
    shop.commit("Configure", {".delegit.toml": text})
    assert_trouble(shop.delegit(*RUN), said)
    assert_trouble(shop.delegit("check"), said)
    shop.write({".delegit.toml": "floor = 0.9\n"})
    assert shop.delegit("check", "--allow", ".delegit.toml").code == 0


@pytest.mark.parametrize("content", ["", "[]", '{"version": 1}', '{"version": 9}'])
def test_damaged_run_state(shop, content):
    shop.write({".git/delegit/plan.json": content})
    assert_trouble(shop.delegit("run", "--resume"), "plan.json")


def test_a_branch_named_like_a_file_is_a_revision(shop):
    shop.git("branch", "notes.md")
    assert shop.delegit("check", "notes.md").code == 0


@pytest.mark.parametrize("options", [(), ("--staged",)])
def test_bad_config_is_named_before_it_is_committed(shop, options):
    shop.write({".delegit.toml": "flor = 0.9\n"})
    shop.git("add", ".delegit.toml")
    assert_trouble(shop.delegit("check", *options), "'floor'")


def test_a_run_warns_that_uncommitted_settings_are_not_in_force(shop):
    shop.write({".delegit.toml": 'protect = ["notes.md"]\n'})
    (notice,) = shop.delegit(*RUN, "--json").json["notices"]
    assert "not in force" in notice
    shop.commit("Configure")
    assert shop.delegit("run", "Add y", "--exec", "echo y >y", "--json").json["notices"] == []


def test_a_step_that_breaks_the_settings_is_tried_again(shop, writes):
    delegate = writes({".delegit.toml": "flor = 0.9\n"}, {".delegit.toml": "floor = 0.9\n"})
    assert shop.delegit("run", "Add settings", "--allow", "settings", *delegate).code == 0
    assert "unknown key 'flor'" in delegate.prompts[1]
    assert shop.read(".delegit.toml") == "floor = 0.9\n"
