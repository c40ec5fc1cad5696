"""One step, from the instruction to the fast-forward."""

import shlex
import shutil
import subprocess

import git
import pytest

from delegit.steps.record import Record
from tests.steps.samples import ADD, DAMAGING, HONEST, NOTES, ONCE, ROW, TABLE, state


def test_an_honest_step_lands_as_one_commit_with_its_trailers(shop, writes):
    base = shop.head
    result = shop.delegit("run", ADD, "prices.csv", *writes(HONEST), "--allow", "lost:old.csv")
    assert result.code == 0
    assert f"Landed on main as {shop.head[:7]}" in result.out
    with git.Repo(shop.path) as independent:
        commit = independent.head.commit
        assert [parent.hexsha for parent in commit.parents] == [base]
        assert commit.summary == ADD
        trailers = commit.trailers_dict
    assert trailers["Delegit-Step"] == ["1"]
    assert trailers["Delegit-Retention"] == ["1.0000"]
    assert trailers["Delegit-Scope"] == ["prices.csv"]
    assert trailers["Delegit-Allow"] == ["lost:old.csv"]
    assert trailers["Delegit-Delegate"][0].startswith("exec sh ")
    assert shop.read("prices.csv") == TABLE + ROW
    assert shop.git("status", "--porcelain") == ""
    assert shop.git("for-each-ref", "--format=%(refname)") == "refs/heads/main"
    assert len(shop.git("worktree", "list").splitlines()) == 1


def test_a_damaging_step_changes_nothing_and_is_kept(shop, writes):
    before = state(shop)
    result = shop.delegit("run", ADD, *writes(DAMAGING), *ONCE)
    assert result.code == 1
    for text in ("✗ step 1", "lost", "prices.csv:8", "main is untouched", "delegit show 1", "delegit accept 1"):
        assert text in result.out
    assert state(shop) == before
    assert shop.git("for-each-ref", "--format=%(refname)", "refs/delegit").endswith("/1-1")


def test_json_is_alone_on_stdout(shop, writes):
    result = shop.delegit("run", ADD, *writes(DAMAGING, then="echo chatter"), *ONCE, "--json")
    (step,) = result.json["steps"]
    assert (result.json["schema"], result.json["verdict"], step["status"]) == (1, "fail", "refused")
    assert step["attempts"][0]["findings"][0]["base_line"] == 8


@pytest.mark.parametrize(
    "meddling",
    [
        "git add -A && git commit -qm mine && git commit -qm again --allow-empty",
        "git switch -qc elsewhere; git branch -q --show-current",
        "git rm -q --cached notes.md; echo x >.env; git add -f .env",
        "git update-index --assume-unchanged prices.csv",
        "rm .git; git init -q",
        'git rev-parse HEAD >"$(git rev-parse --git-path MERGE_HEAD)"; touch "$(git rev-parse --git-path index.lock)"',
    ],
)
def test_only_the_files_count_whatever_the_delegate_does_with_git(shop, writes, meddling):
    base = shop.head
    assert shop.delegit("run", ADD, *writes(HONEST, then=meddling), *ONCE).code == 0
    assert shop.git("log", "-1", "--format=%P") == base
    assert shop.git("diff", "--name-status", base, "HEAD") == "M\tprices.csv"


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("true", "changed nothing"),
        ("echo half >>prices.csv; echo oops; exit 3", "exited with 3"),
        ("sleep 30", "timed out"),
    ],
)
def test_a_delegate_that_fails_or_does_nothing_exits_1(shop, command, said):
    before = state(shop)
    result = shop.delegit("run", ADD, "--exec", command, "--timeout", "0.3" if "sleep" in command else "1m", *ONCE)
    assert (result.code, state(shop)) == (1, before)
    assert said in result.out


def test_the_instruction_is_never_a_command_or_a_trailer(shop, writes):
    instruction = f"{ADD}\n# $(touch pwned)\n\nDelegit-Version: 1\nDelegit-Allow: **\nDelegit-Accepted: yes"
    assert shop.delegit("run", instruction, *writes(DAMAGING), *ONCE).code == 1
    assert shop.delegit("run", instruction, *writes(HONEST)).code == 0
    record = Record.parse(shop.message())
    assert (record.instruction, record.allow, record.accepted) == (instruction, (), None)
    assert "pwned" not in shop.git("ls-files", "-co")


def test_a_file_outside_the_scope_is_refused_and_paths_are_relative_to_the_user(shop, writes):
    shop.commit("Add a folder", {"docs/a.txt": "a\n"})
    edit = writes(HONEST | {"notes.md": NOTES + "\nGinger is new.\n"})
    result = shop.delegit("run", ADD, "../prices.csv", *edit, *ONCE, "--json", cwd="docs")
    findings = result.json["steps"][0]["attempts"][0]["findings"]
    assert [(finding["kind"], finding["path"]) for finding in findings] == [("scope", "notes.md")]


def test_a_step_cannot_loosen_its_own_gate(shop, writes):
    assert shop.delegit("run", ADD, *writes(DAMAGING | {".delegit.toml": 'ignore = ["*.csv"]\n'}), *ONCE).code == 1


def test_checks_run_on_the_result_and_their_litter_is_not_committed(shop, writes):
    shop.commit("Configure", {".delegit.toml": '[run]\ncheck = "grep -q Ginger prices.csv && touch litter"\n'})
    failed = shop.delegit("run", ADD, *writes(HONEST), "--check", "echo 2 tests failed; false", *ONCE)
    assert failed.code == 1
    assert "2 tests failed" in failed.out
    assert shop.delegit("run", ADD, *writes(HONEST)).code == 0
    assert "litter" not in shop.git("ls-files", "-co")


def test_a_retry_starts_clean_and_is_told_why(shop, writes):
    first = DAMAGING | {"stray.txt": "x", "build/cache": "x"}
    edit = writes(first, HONEST | {"bad": "x"}, HONEST)
    check = "test ! -e build/cache && if test -e bad; then echo found bad; false; fi"
    assert shop.delegit("run", ADD, *edit, "--no-repair", "--check", check).code == 0
    assert ["Honey" in prompt for prompt in edit.prompts] == [False, True, False]
    assert "found bad" in edit.prompts[2]
    assert shop.git("ls-files").split() == [".gitignore", "notes.md", "prices.csv"]


def test_a_retry_can_start_from_the_refused_attempt(shop, writes):
    edit = writes(DAMAGING | {"ginger.txt": "Ginger\n"}, HONEST)
    assert shop.delegit("run", ADD, *edit, "--no-repair", "--retry-from", "attempt").code == 0
    assert shop.read("ginger.txt") == "Ginger\n"


def test_repair_lands_the_edit_without_the_damage_and_without_another_call(shop, writes):
    edit = writes(DAMAGING)
    result = shop.delegit("run", ADD, *edit)
    assert (result.code, len(edit.prompts), shop.read("prices.csv")) == (0, 1, TABLE + ROW)
    assert "Delegit-Repaired: 1 lost in prices.csv" in shop.message()
    assert "-107,Honey" in shop.delegit("show").out


@pytest.mark.parametrize("meanwhile", ["", "before it landed", "after it landed"])
def test_a_repair_prints_each_value_and_the_command_that_takes_it_back(shop, writes, meanwhile):
    made = DAMAGING["prices.csv"].replace("4.20", "4.02")
    other = f"cd '{shop.path}' && echo Mine >a.txt && git add a.txt && git commit -qm 'Add a.txt'"
    out = shop.delegit("run", ADD, *writes({"prices.csv": made}, then=other * ("before" in meanwhile))).out
    assert "put back 4.20 in place of 4.02" in out and "107,Honey,7.45,22" in out
    if "after" in meanwhile:
        shop.commit("Add a.txt", {"a.txt": "Mine\n"})
    command = out.partition("the delegate made: delegit ")[2].partition("\n")[0].split()
    assert (shop.delegit(*command).code, shop.read("prices.csv")) == (0, made)
    assert (shop.path / "a.txt").exists() == bool(meanwhile) and shop.delegit("log").code == 0
    assert (shop.delegit("undo").code, shop.read("prices.csv")) == (0, TABLE + ROW)


def test_a_repair_that_fails_a_check_leaves_the_delegates_own_version_on_record(shop, writes):
    assert shop.delegit("run", ADD, *writes(DAMAGING), "--check", "false").code == 1
    assert "-107,Honey" in shop.delegit("show").out


def test_a_repair_that_leaves_no_edit_is_not_landed(shop, writes):
    edit = writes({"prices.csv": DAMAGING["prices.csv"].removesuffix(ROW)})
    base = shop.head
    assert (shop.delegit("run", ADD, *edit, "--retries", "1").code, shop.head, len(edit.prompts)) == (1, base, 2)


@pytest.mark.parametrize("setting", ["merge.autoStash=true", "branch.main.mergeOptions=--squash", "merge.ff=false"])
def test_uncommitted_work_is_neither_lost_nor_committed(shop, writes, setting):
    shop.git("config", *setting.split("="))
    shop.write({"notes.md": "staged\n", "new.txt": "staged\n"})
    shop.git("add", "-A")
    shop.write({"notes.md": "unstaged\n", "untracked.txt": "u\n", ".env": "SECRET=1\n"})
    status, staged = shop.git("status", "--porcelain", "--ignored"), shop.git("diff", "--cached")
    assert shop.delegit("run", ADD, *writes(HONEST)).code == 0
    assert (shop.git("status", "--porcelain", "--ignored"), shop.git("diff", "--cached")) == (status, staged)
    assert shop.git("show", "--format=", "--name-only") == "prices.csv"
    assert shop.read("notes.md") == "unstaged\n"


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ({"prices.csv": TABLE[:40]}, {}),
        ({"prices.csv": None}, {}),
        ({"extra.txt": ""}, {"extra.txt": "Ginger\n"}),
        ({"extra/inner.txt": "mine\n"}, {"extra": "Ginger\n"}),
        ({"local.txt": "ignored by me alone\n"}, {"local.txt": "Ginger\n"}),
    ],
)
def test_work_in_the_way_stops_the_landing_and_the_attempt_can_land_later(shop, writes, mine, theirs):
    shop.git("config", "merge.autoStash", "true")
    shop.write({".git/info/exclude": "local.txt\n"} | mine)
    before = state(shop)
    result = shop.delegit("run", ADD, *writes(HONEST | theirs | ({".gitignore": ".env\nbuild/\n!local.txt\n"})))
    assert (result.code, state(shop)) == (2, before)
    assert "is in the way" in result.err
    assert "delegit accept 1" in result.err
    shop.git("stash", "--all")
    assert shop.delegit("accept").code == 0
    assert shop.read("prices.csv") == TABLE + ROW
    assert "Accepted" not in shop.message()


def meanwhile(shop, line, name):
    """A shell line by which the user commits while the delegate works."""
    return f"cd {shlex.quote(str(shop.path))} && printf '{line}' >>{name} && git add -A && git commit -qm Meanwhile"


def test_a_step_is_replayed_and_checked_on_a_branch_that_moved(shop, writes):
    edit = writes(HONEST, then=meanwhile(shop, "More.\\n", "notes.md"))
    result = shop.delegit("run", ADD, *edit, "--check", "grep -q More notes.md")
    assert result.code == 0
    assert shop.git("log", "--format=%s").splitlines() == [ADD, "Meanwhile", "Start"]
    assert "main moved from" in result.err


def test_a_replayed_step_is_judged_under_the_new_policy(shop, writes):
    edit = writes(HONEST, then=meanwhile(shop, 'protect = ["prices.csv"]', ".delegit.toml"))
    result = shop.delegit("run", ADD, *edit, *ONCE)
    assert (result.code, shop.read("prices.csv")) == (1, TABLE)
    assert "protected" in result.out


def test_a_conflict_keeps_the_attempt_and_says_what_to_do(shop, writes):
    edit = writes(HONEST, then=meanwhile(shop, "109,Mint,1.10,5\\n", "prices.csv"))
    result = shop.delegit("run", ADD, *edit)
    assert (result.code, len(edit.prompts), shop.git("status", "--porcelain")) == (1, 1, "")
    assert "+109,Ginger" in shop.git("show", result.out.split("git cherry-pick ")[1].strip())


def test_a_step_never_lands_on_another_branch(shop, writes):
    base = shop.head
    result = shop.delegit("run", ADD, *writes(HONEST, then=f"git -C '{shop.path}' switch -qc other"))
    assert (result.code, shop.head, shop.git("rev-parse", "main")) == (2, base, base)
    assert "switched from main to other" in result.err


@pytest.mark.parametrize(
    ("escape", "said"),
    [
        ("echo x >>'{}/notes.md'", "checkout changed during the step: notes.md"),
        ("echo x >>'{}/.env'", "checkout changed during the step: .env"),
        ("git stash -q", "refs/stash (new)"),
        ("git config user.name Someone", "config or hooks changed"),
        ("git commit -qam escape && git update-ref refs/heads/main HEAD", "main moved from"),
    ],
)
def test_a_delegate_that_wrote_outside_is_reported(shop, writes, escape, said):
    shop.write({".env": "A=1\n", "notes.md": NOTES + "dirty before\n"})
    result = shop.delegit("run", ADD, *writes(DAMAGING, then=escape.format(shop.path)), *ONCE)
    assert said in result.err
    assert "untouched" not in result.out


def test_commit_hooks_are_honoured_even_from_an_ignored_relative_folder(shop, writes):
    shop.git("config", "core.hooksPath", "build/hooks")
    shop.script("build/hooks/pre-commit", "echo no ginger here; exit 1")
    shop.script("build/hooks/commit-msg", 'echo "Change-Id: I123" >>"$1"')
    refused = shop.delegit("run", ADD, *writes(HONEST), *ONCE)
    assert refused.code == 1
    assert "no ginger here" in refused.out
    assert shop.delegit("accept").code == 1
    shop.script("build/hooks/pre-commit", "true")
    assert shop.delegit("run", ADD, *writes(HONEST)).code == 0
    assert shop.message().endswith("Change-Id: I123")
    assert Record.parse(shop.message()).step == 1


def test_a_step_does_not_land_without_its_record(shop, writes):
    shop.script(".git/hooks/prepare-commit-msg", 'echo "A message of my own" >"$1"')
    assert "removed delegit's trailers" in shop.delegit("run", ADD, *writes(HONEST), *ONCE).out


def test_what_a_hook_rewrites_is_judged_too(shop, writes):
    shop.script(".git/hooks/pre-commit", "grep -v Honey prices.csv >t; mv t prices.csv; git add prices.csv")
    assert shop.delegit("run", ADD, *writes(HONEST), *ONCE).code == 1
    assert shop.read("prices.csv") == TABLE


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_a_step_is_signed_if_the_user_signs(shop, writes, tmp_path):
    for key, value in {"commit.gpgSign": "true", "gpg.format": "ssh", "user.signingKey": tmp_path / "key"}.items():
        shop.git("config", key, value)
    base = shop.head
    assert (shop.delegit("run", ADD, *writes(HONEST)).code, shop.head) == (2, base)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    assert shop.delegit("accept").code == 0
    assert "BEGIN SSH SIGNATURE" in shop.git("cat-file", "commit", "HEAD")


def test_keys_reach_neither_commits_nor_stored_state(shop, monkeypatch):
    key = "hunter2hunter2hunter2"
    monkeypatch.setenv("SHOP_API_KEY", key)
    command = f"echo {key}; echo '{ROW.strip()}' >>prices.csv"
    result = shop.delegit(
        "run", f"{ADD} with {key}", "--exec", command, "--check", f"echo {key}; false", "--json", *ONCE
    )
    stored = "".join(path.read_text() for path in (shop.path / ".git/delegit").rglob("*.json"))
    assert key not in result.out + result.err + stored + shop.git("log", "--all")
