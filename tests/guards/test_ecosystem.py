"""The real pre-commit, the GitHub Action's script, and actionlint."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from delegit.guards.shims import scripts_folder
from tests.guards.books import ASKED, DAMAGED, HONEST, LOST, branch, diverge
from tests.review import scripted
from tests.review.test_reading import FORMAL, SHIFTED, TERMS

ROOT = Path(__file__).parents[2]
PRE_COMMIT = f"'{sys.executable}' -m pre_commit"
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"needs {tool}")


@pytest.fixture
def on_path(monkeypatch):
    monkeypatch.setenv("PATH", scripts_folder(), prepend=os.pathsep)


def test_pre_commit_runs_each_hook_of_the_manifest(shop, make_repo, shell, on_path):
    source = make_repo("delegit")
    revision = source.commit("Publish", {".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()})
    # `system` takes the delegit that is under test, where `python` would download its dependencies.
    hooks = [{"id": f"delegit-{name}", "language": "system"} for name in ("merge", "fast-forward", "push")]
    config = {
        "default_install_hook_types": ["commit-msg", "post-merge", "pre-push"],
        "repos": [{"repo": str(source.path), "rev": revision, "hooks": hooks}],
    }
    shop.commit("Add pre-commit", {".pre-commit-config.yaml": yaml.safe_dump(config)})
    shop.git("remote", "add", "origin", make_repo("server.git", "--bare").path)
    shop.git("push", "-q", "origin", "main")
    branch(shop, HONEST, "good")
    branch(shop, DAMAGED, "bad")
    assert shell(shop, f"{PRE_COMMIT} install").returncode == 0
    assert shop.delegit("hook", "status").out.count("✓") == 4

    def fails(command):
        done = shell(shop, command)
        assert (LOST in done.stdout + done.stderr) == ("bad" in command), done.stdout + done.stderr
        return done.returncode != 0

    assert fails("git push origin bad")
    assert not fails("git push origin good:main")
    assert not fails("git merge bad && git reset -q --keep ORIG_HEAD")
    assert fails("git merge --no-ff bad")
    assert not fails("git merge --abort && git merge --no-ff good")


@pytest.mark.parametrize("delegit_first", [True, False])
def test_the_hooks_live_beside_pre_commits_own(shop, shell, delegit_first):
    shop.commit("Add pre-commit", {".pre-commit-config.yaml": "repos: []\n"})
    branch(shop, DAMAGED)
    diverge(shop)
    if delegit_first:
        shop.delegit("hook", "install")
    shell(shop, f"{PRE_COMMIT} install -t commit-msg")
    theirs = shop.read(".git/hooks/commit-msg")
    assert shop.delegit("hook", "install").code == 0
    assert LOST in shell(shop, "git merge --squash feature && git commit").stderr
    shop.delegit("hook", "uninstall")
    assert shop.read(".git/hooks/commit-msg") == theirs
    assert not (shop.path / ".git/hooks/commit-msg.legacy").exists()


@pytest.fixture
def action(tmp_path, shell, on_path):
    """Run the action's last step, as a runner would."""

    def run(repo, base, head, push=None, **given):
        step = ACTION["runs"]["steps"][-1]
        inputs = {"BASE": base, "HEAD": head, "SARIF_FILE": tmp_path / "out.sarif", "DEFAULT_BRANCH": "main"}
        inputs |= dict.fromkeys(("REVIEWER", "REVIEWER_BASE_URL", "REVIEWER_AGENT", "REVIEWER_EXEC"), "")
        inputs |= {"STRICT": "false"} | given
        assert inputs.keys() == step["env"].keys()
        files = {"GITHUB_OUTPUT": tmp_path / "output", "GITHUB_STEP_SUMMARY": tmp_path / "summary"}
        if push is not None:
            (tmp_path / "event.json").write_text(json.dumps({"after": head, "commits": [{"id": id} for id in push]}))
            files |= {"GITHUB_EVENT_NAME": "push", "GITHUB_EVENT_PATH": tmp_path / "event.json"}
        return shell(repo, step["run"], GITHUB_ACTION_PATH=ROOT, RUNNER_TEMP=tmp_path, **inputs, **files)

    return run


@pytest.mark.parametrize(("books", "verdict"), [(HONEST, "pass"), (DAMAGED, "fail")], ids=["honest", "damaging"])
def test_the_action_judges_a_pull_request(shop, action, tmp_path, books, verdict):
    head = branch(shop, books)
    done = action(shop, diverge(shop), head)
    failed = verdict == "fail"
    assert (done.returncode, (tmp_path / "output").read_text().split()[-1]) == (int(failed), f"verdict={verdict}")
    assert ("::error title=delegit%3A lost,file=books.csv,line=" in done.stdout) == failed
    assert f"{head[:7]} {ASKED}" in (summary := (tmp_path / "summary").read_text())
    assert ("damage found" if failed else "passed, not verified") in summary
    assert bool(json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]) == failed


def test_the_action_reports_what_is_open_and_takes_strict_and_a_reviewer(shop, action, tmp_path):
    base = shop.commit("Add the terms", {"terms.md": TERMS})
    head = shop.commit(FORMAL, {"terms.md": SHIFTED})
    reviewer = f"'{sys.executable}' '{scripted.__file__}' attentive"
    for given, outputs in (
        ({}, ["assurance=open", "verdict=pass"]),
        ({"STRICT": "true"}, ["verdict=fail"]),
        ({"STRICT": "true", "REVIEWER_EXEC": reviewer}, ["assurance=reviewed", "verdict=pass"]),
    ):
        assert "::notice title=delegit%3A open,file=terms.md,line=3::" in action(shop, base, head, **given).stdout
        assert (tmp_path / "output").read_text().split() == outputs
        (tmp_path / "output").unlink()


def test_the_action_judges_a_new_branch_against_the_default_one(shop, action):
    head = branch(shop, DAMAGED)
    assert action(shop.clone("clone"), "0" * 40, head).returncode == 1


@pytest.mark.parametrize("before", ["0" * 40, "1a" * 20], ids=["created", "forced"])
@pytest.mark.parametrize("name", ["feature", "main"])
@pytest.mark.parametrize("books", [HONEST, DAMAGED], ids=["honest", "damaging"])
def test_the_action_judges_a_push_whose_earlier_commit_is_not_in_the_clone(shop, action, before, name, books):
    shop.git("switch", "-qC", name)
    pushed = [shop.commit(ASKED, {"books.csv": books}), diverge(shop)]
    shop.git("switch", "-q", "main")
    assert action(shop.clone("clone"), before, pushed[-1], pushed).returncode == int(books == DAMAGED)


def test_a_rebased_branch_does_not_answer_for_the_default_branchs_commits(shop, action):
    before = branch(shop, HONEST, "old")
    shop.commit("Tidy", {"books.csv": DAMAGED})
    head = branch(shop, DAMAGED + "121,Emma,Jane Austen,8.99\n", message="Add Emma")
    assert action(shop.clone("clone"), before, head, [head]).returncode == 0


def test_the_action_judges_the_first_push_of_all(shop, action):
    pushed = [shop.head, shop.commit(ASKED, {"books.csv": DAMAGED})]
    assert action(shop.clone("clone"), "0" * 40, pushed[-1], pushed).returncode == 1


@pytest.mark.parametrize("base", ["max_commits", "1a" * 20, "mistyped"])
def test_nothing_says_passed_when_commits_went_unchecked(shop, action, tmp_path, base):
    start = shop.commit("Judge few commits", {".delegit.toml": "[hooks]\nmax_commits = 1\n"})
    shop.commit(ASKED, {"books.csv": DAMAGED})
    head = diverge(shop)
    done = action(shop.clone("clone"), start if base == "max_commits" else base, head)
    summary = (tmp_path / "summary").read_text()
    assert (done.returncode, (tmp_path / "output").read_text()) == (2, "verdict=error\n")
    assert ("NOT checked" in summary, "pass" in summary + done.stdout, "::error" in done.stdout) == (True, False, True)


def test_the_action_explains_a_shallow_clone(shop, action):
    diverge(shop)
    done = action(shop.clone("clone", "--depth=1"), "HEAD", "HEAD")
    assert (done.returncode, "fetch-depth: 0" in done.stdout) == (2, True)


@needs("actionlint")
def test_the_example_workflow_is_valid_for_the_action(repo):
    example = (ROOT / "hooks/example-workflow.yml").read_text()
    local = example.replace("uses: OWNER/delegit@REF", "uses: ./")  # so that its inputs and outputs are checked too
    assert local != example
    repo.write({".github/workflows/a.yml": example, ".github/workflows/b.yml": local})
    shutil.copy(ROOT / "action.yml", repo.path)
    done = subprocess.run(["actionlint"], cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@needs("shellcheck")
def test_the_scripts_are_portable_shell():
    done = subprocess.run(
        ["shellcheck", "git-hook", "github-action"], cwd=ROOT / "hooks", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
