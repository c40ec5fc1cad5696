"""Real pushes, stopped at either end."""

import pytest

from tests.guards.books import ASKED, DAMAGED, HONEST, LOST, branch, diverge, offered


@pytest.fixture
def server(shop, make_repo):
    server = make_repo("server.git", "--bare")
    shop.git("remote", "add", "origin", server.path)
    return server


@pytest.fixture(params=["pre-push", "pre-receive"])
def guard(request, shop, server):
    """Installs the hook of one end."""
    return lambda: (shop if request.param == "pre-push" else server).delegit("hook", "install", f"--{request.param}")


@pytest.fixture
def pushed(shop, guard):
    shop.git("push", "-q", "origin", "main")
    guard()
    return shop


@pytest.mark.parametrize("target", ["main", "new-branch"])
def test_damage_is_refused_and_an_honest_change_passes_silently(pushed, server, target):
    refs = server.git("for-each-ref")
    culprit = branch(pushed, DAMAGED, "bad")
    done = pushed.git("push", "origin", f"bad:refs/heads/{target}", check=False)
    assert (done.returncode != 0, server.git("for-each-ref")) == (True, refs)
    assert all(word in done.stderr for word in (f"damage into {target}", culprit[:7], LOST))

    honest = branch(pushed, HONEST, "good")
    done = pushed.git("push", "-q", "origin", f"good:refs/heads/{target}", check=False)
    assert (done.returncode, done.stderr, server.git("rev-parse", target)) == (0, "", honest)


def test_the_first_push_to_an_empty_remote(shop, guard):
    guard()
    shop.commit(ASKED, {"books.csv": DAMAGED})
    assert LOST in shop.git("push", "origin", "main", check=False).stderr


@pytest.mark.parametrize("guard", ["pre-receive"], indirect=True)
def test_the_offered_commit_lets_a_push_through_without_taking_staged_work(pushed, shell):
    pushed.commit(ASKED, {"books.csv": DAMAGED})
    said = pushed.git("push", "origin", "main", check=False).stderr.replace("remote: ", "")
    shell(pushed, "echo draft >> notes.md && git add notes.md")
    assert shell(pushed, offered(said, "If it is meant")).returncode == 0
    pushed.git("push", "origin", "main")
    assert pushed.git("status", "--porcelain") == "M  notes.md"


def test_the_offered_restore_mends_a_refused_push(shop, server):
    shop.delegit("hook", "install", "--pre-push", "--commits")
    shop.write({"books.csv": DAMAGED})
    shop.git("commit", "--no-verify", "-am", ASKED)
    said = shop.git("push", "origin", "main", check=False).stderr
    assert shop.delegit(*offered(said, "Mend it").split()[1:]).code == 0
    shop.git("push", "origin", "main")
    assert server.git("show", "main:books.csv") == HONEST.strip()


def test_damage_that_the_trunk_already_has_blocks_no_branch_tag_or_deletion(shop, guard):
    shop.git("push", "-q", "origin", "main", "main:topic", "main:old")
    shop.commit(ASKED, {"books.csv": DAMAGED})
    shop.git("push", "-q", "origin", "main")
    guard()
    diverge(shop)
    shop.git("tag", "-am", "Release", "v1")
    shop.git("push", "origin", "main:topic", "main:new", ":old", "v1")


def test_a_branch_left_unguarded_is_no_way_round_the_guard(shop, guard):
    shop.commit("Guard releases", {".delegit.toml": '[hooks]\nbranches = ["main", "release/*"]\n'})
    shop.git("push", "-q", "origin", "main")
    guard()
    branch(shop, DAMAGED)
    shop.git("push", "origin", "feature")
    done = shop.git("push", "origin", "feature:main", "feature:release/1", check=False)
    assert ("damage into main" in done.stderr, "damage into release/1" in done.stderr) == (True, True)


def test_a_chained_hook_gets_the_same_input(shop, server):
    server.script("hooks/pre-receive", "cat > seen")
    server.delegit("hook", "install")
    shop.commit(ASKED, {"books.csv": DAMAGED})
    assert LOST in shop.git("push", "origin", "main", check=False).stderr
    assert server.read("seen") == f"{'0' * 40} {shop.head} refs/heads/main\n"


def test_a_pusher_cannot_switch_off_the_servers_hook(shop, server, shell):
    server.delegit("hook", "install")
    shop.commit(ASKED, {"books.csv": DAMAGED})
    said = shell(shop, "git push origin main", DELEGIT_HOOKS="off").stderr
    assert (LOST in said, "--no-verify" in said) == (True, False)


def test_input_that_git_did_not_write_gets_a_clear_error(server):
    done = server.delegit("hook", "run", "pre-receive", input="main\n")
    assert (done.code, "OLD-ID NEW-ID REF" in done.err) == (2, True)
