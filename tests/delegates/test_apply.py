"""From the text of a reply to the bytes in the worktree."""

import errno
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from delegit.delegates import apply as applying
from delegit.delegates.reply import BadReply, Write, parse, show
from delegit.errors import DelegitError

MENU = "item,price\ntea,3\ngreen tea,3\ncoffee,5\n"


def edit(path, old, new):
    return f"EDIT {path}\n<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n"


def file(path, text):
    return f"FILE {path}\n```\n{text}\n```\n"


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def applied(task, reply):
    applying.apply(parse(reply), task)
    return files_in(task.worktree)


def assert_refused(task, reply, why):
    before = files_in(task.worktree.parent)
    with pytest.raises(BadReply, match=why):
        applied(task, file("first.txt", "a good edit") + reply)
    assert files_in(task.worktree.parent) == before


def test_one_reply_can_edit_create_rewrite_rename_and_delete(task_for):
    task = task_for({"menu.csv": MENU, "a.txt": "a\n", "old.bin": b"\0\1", "gone.txt": "x\n"})
    reply = edit("menu.csv", "tea,3", "tea,4") + file("new/b.txt", "b") + file("a.txt", "A")
    assert applied(task, reply + "RENAME old.bin -> bin/new.bin\nDELETE gone.txt") == {
        "menu.csv": b"item,price\ntea,4\ngreen tea,3\ncoffee,5\n",
        "new/b.txt": b"b\n",
        "a.txt": b"A\n",
        "bin/new.bin": b"\0\1",
    }


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure, here it is:\n\n{file('m', 'tea,4')}\nAnything else?",
        "**FILE: `m`**\n\n```csv\ntea,4\n```",
        file("./m", "tea,4").replace("\n", "\r\n"),
        f"```\n{edit('m', 'tea,3', 'tea,4')}```",
        "EDIT m\n```csv\n<<<<<<< SEARCH\ntea,3\n=======\ntea,4\n>>>>>>> REPLACE\n```",
        edit("m", "3", "4"),
        edit("m", "tea,3", "tea,9") + "<<<<<<< SEARCH\ntea,9\n=======\ntea,4\n>>>>>>> REPLACE",
    ],
)
def test_the_habits_of_models_are_understood(task_for, reply):
    assert applied(task_for({"m": "tea,3\n"}), reply) == {"m": b"tea,4\n"}


def test_a_file_may_hold_fences_and_markers(task_for):
    task = task_for({"a.rst": "Heading\n=======\n"})
    wide = "EDIT a.rst\n<<<<<<<<< SEARCH\nHeading\n=======\n=========\nCaption\n=======\n>>>>>>>>> REPLACE\n"
    inner = "```sh\nmake\n```\nDELETE a.rst"
    assert applied(task, wide + file("b.md", inner)) == {"a.rst": b"Caption\n=======\n", "b.md": f"{inner}\n".encode()}


def test_an_empty_replacement_removes_the_lines(task_for):
    reply = "EDIT m\n<<<<<<< SEARCH\nb\n=======\n>>>>>>> REPLACE"
    assert applied(task_for({"m": "a\nb\nc\n"}), reply) == {"m": b"a\nc\n"}


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("FILE menu.csv\n```\nitem,price\ntea", "never closed"),
        ("FILE menu.csv\nitem,price\n", "not followed by a fence"),
        ("EDIT menu.csv\n<<<<<<< SEARCH\ntea,3\n=======\ntea", "never reaches"),
        ("EDIT menu.csv\n", "not followed by"),
        ("<<<<<<< SEARCH\ntea,3\n=======\ntea,4\n>>>>>>> REPLACE", "no EDIT line"),
        (edit("menu.csv", "tea,3", "a\n=======\nb"), "exactly one"),
        (edit("menu.csv", "tea,3", "tea,4") + "tea,5\n>>>>>>> REPLACE", "outside a SEARCH block"),
        (file("a.md", "text\n```\ncode\n```\nmore"), "fence stands outside"),
        (edit("menu.csv", ",3", ",4"), "more than once"),
        (edit("menu.csv", "milk,3", "milk,4"), "is not there"),
        (edit("menu.csv", "coff", "toff"), "is not there"),
        (edit("menu.csv", "", "x"), "is empty"),
        (edit("other.csv", "a", "b"), "no file other.csv"),
        (file("b", "1") + file("b", "2"), "two different texts"),
        (edit("menu.csv", "tea,3", "tea,4") + file("menu.csv", "x"), "both edits and rewrites"),
        ("RENAME menu.csv -> menu.csv.bak\n" + edit("menu.csv.bak", "tea,3", "t") + file("menu.csv.bak", "x"), "both"),
        ("RENAME menu.csv -> logo.png", "which exists"),
        ("RENAME menu.csv to x", "needs the form"),
        ("DELETE FROM users", "no file"),
        ("DELETE docs", "not a file"),
        (file("logo.png", "x"), "not text"),
        (edit("logo.png", "a", "b"), "not text"),
        (file("MENU.csv", "x"), "one file on macOS|not one of the files"),
        (file("menu.csv/x", "x"), "is a file"),
        (file("first.txt/x", "x"), "is a file"),
    ],
)
def test_a_cut_malformed_or_ambiguous_reply_changes_nothing(task_for, reply, why):
    assert_refused(task_for({"menu.csv": MENU, "logo.png": b"\x89PNG\0\0\0", "docs/a.md": "a\n"}), reply, why)


def test_a_reply_without_edits_is_refused():
    with pytest.raises(BadReply, match="no FILE"):
        parse("I have set the price of tea to 4.")


@pytest.mark.parametrize(
    "path",
    [
        *("../out.txt", "a/../../out.txt", "a//b", "C:/out.txt", "..\\out.txt", '"a\\u0000b"', '"\\ud800"', "x" * 300),
        *(".git", ".git/hooks/pre-commit", "a/.GIT/config", ".git./config", "GIT~1/config", ".g\u200cit/config"),
        *("link/out.txt", "file-link", "dangling", "module/new.txt", "{outside}/out.txt"),
    ],
)
@pytest.mark.parametrize("form", [file("{}", "x"), "RENAME menu.csv -> {}", "DELETE {}"])
def test_no_reply_reaches_outside_the_worktree_or_into_git(task_for, tmp_path, path, form):
    task = task_for({"menu.csv": MENU}, files=("menu.csv", "file-link"))
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "out.txt").write_text("private\n")
    (task.worktree / "module").mkdir()
    for marker in (".git", "module/.git"):
        (task.worktree / marker).write_text("gitdir: elsewhere\n")
    for name, target in {"link": outside, "file-link": outside / "out.txt", "dangling": outside / "new"}.items():
        (task.worktree / name).symlink_to(target)
    assert_refused(task, form.format(path.format(outside=outside)), "the path")


@pytest.mark.parametrize("reply", [file(".env", "x"), "DELETE notes.md", "RENAME notes.md -> b.md"])
def test_files_outside_the_scope_stay(task_for, reply):
    task = task_for({"m": MENU, ".env": "A=1\n", "notes.md": "n\n"}, files=("m", "notes.md"), context=("notes.md",))
    assert_refused(task, reply, "not one of the files")


def test_a_reference_file_may_be_repeated_unchanged(task_for):
    task = task_for({"m": "a\n", "notes.md": "n\r\n"}, files=("m",), context=("notes.md",))
    assert applied(task, file("notes.md", "n") + file("m", "b")) == {"m": b"b\n", "notes.md": b"n\r\n"}


@pytest.mark.parametrize("form", [edit("m", "tea,3", "tea,4"), file("m", "café,2\ntea,4\nend")])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("café,2\r\ntea,3\r\nend\r\n", "utf-8"),
        ("café,2\rtea,3\rend\r", "utf-8"),
        ("café,2\ntea,3\nend", "utf-8"),
        ("café,2\rtea,3\r\nend\r\n", "utf-8"),
        ("café,2\ntea,3\r\nend\n", "utf-8"),
        ("\ufeffcafé,2\r\ntea,3\nend", "utf-8"),
        ("\ufeffcafé,2\r\ntea,3\r\nend\r\n", "utf-16-le"),
        ("\ufeffcafé,2\r\ntea,3\nend\r\n", "utf-16-be"),
        ("café,2\ntea,3\nend\n", "cp1252"),
    ],
)
def test_only_the_edited_bytes_change(task_for, form, text, encoding):
    assert applied(task_for({"m": text.encode(encoding)}), form) == {"m": text.replace("3", "4").encode(encoding)}


def test_a_new_line_among_mixed_line_ends_follows_the_line_above(task_for):
    assert applied(task_for({"m": "a\nb\r\nc\n"}), edit("m", "b", "b\nnew")) == {"m": b"a\nb\r\nnew\r\nc\n"}
    assert applied(task_for({"m": "a\rb\nc\n"}), edit("m", "b", "")) == {"m": b"a\r\rc\n"}


def test_a_character_that_the_encoding_lacks_is_refused(task_for):
    assert_refused(task_for({"m": "café,2\ntea,3\n".encode("cp1252")}), edit("m", "tea", "茶"), "has no")


def test_a_file_with_broken_bytes_is_not_made_worse(task_for):
    task = task_for({"m": "éééééé\ntea,3\n".encode() + b"\xff\n"})
    assert_refused(task, edit("m", "tea,3", "tea,4"), "other bytes")


def test_modes_stay_and_hard_links_are_not_written_through(task_for, tmp_path):
    task = task_for({"run.sh": "echo a\n"})
    (task.worktree / "run.sh").chmod(0o755)
    os.link(task.worktree / "run.sh", tmp_path / "copy")
    applied(task, edit("run.sh", "echo a", "echo b"))
    applied(task, "RENAME run.sh -> Run.sh")
    assert files_in(tmp_path) == {"copy": b"echo a\n", "worktree/Run.sh": b"echo b\n"}
    assert os.access(task.worktree / "Run.sh", os.X_OK)


def test_a_file_can_become_a_folder(task_for):
    assert applied(task_for({"a": "x\n"}), "RENAME a -> a/b") == {"a/b": b"x\n"}


def test_a_key_is_not_written_into_a_file(task_for, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "very-private-value")
    assert_refused(task_for({"m": MENU}), file("log", "Bearer very-private-value"), "value of OPENAI_API_KEY")


def test_a_failed_write_is_taken_back(task_for, monkeypatch):
    create = applying._create

    def full_disk(place, content):
        if place.name == "z":
            raise OSError(errno.ENOSPC, "No space left on device")
        create(place, content)

    monkeypatch.setattr(applying, "_create", full_disk)
    task = task_for({"m": MENU})
    with pytest.raises(DelegitError, match="No space"):
        applied(task, file("m", "x") + file("n", "x") + file("z", "x"))
    assert files_in(task.worktree) == {"m": MENU.encode()}


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.text(min_size=1, max_size=8).filter(lambda path: not path.startswith("./")),
    st.lists(st.sampled_from(["```", "````py", "FILE x", "=======", "<<<<<<< SEARCH", "", " a\f", "\u2028"])),
)
def test_any_file_comes_back_from_the_form_it_is_shown_in(path, lines):
    text = "".join(f"{line}\n" for line in lines)
    assert parse(show(path, text)) == [Write(path, text)]
