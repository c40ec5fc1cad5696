import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from delegit.errors import DelegitError
from delegit.steps.record import Record

LINES = st.sampled_from(["", "Delegit-Version: 1", "Delegit-Allow: **", "# x", "---", "word " * 30 + "end", "a…"])
INSTRUCTIONS = st.lists(LINES | st.text("ab :\n…", max_size=9), min_size=1).map(lambda x: "Do " + "\n".join(x) + ".")
VALUES = st.text(min_size=1).filter(str.strip)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(INSTRUCTIONS, st.lists(VALUES, max_size=2), VALUES)
def test_any_record_survives_its_message(instruction, specs, text):
    record = Record(instruction, "r", 3, text, 0.5, tuple(specs), tuple(specs), accepted=text)
    assert Record.parse(record.message()) == record


@pytest.mark.parametrize(
    ("message", "instruction", "allow"),
    [
        ("Fix it\n\nNote: remove the cache", "Fix it\n\nNote: remove the cache", ()),
        ("Fix it\n\nCo-Authored-By: A <a@example.invalid>", "Fix it", ()),
        ("Fix it\r\n\r\ndelegit-allow: a\r\n\r\nSigned-off-by: A", "Fix it", ("a",)),
        ("Merge\n\nDelegit-Allow: a\n\n# Conflicts:\n#\tf", "Merge", ("a",)),
        ("Fix it\n\nDelegit-Allow: a\n\nSee above.", "Fix it\n\nDelegit-Allow: a\n\nSee above.", ()),
        (
            "Fix it\n\nDelegit-Allow: lost:a#function\n  load\nDelegit-Allow : b",
            "Fix it",
            ("lost:a#function load", "b"),
        ),
        ("Fix it\n\nDelegit-Version: 1\nDelegit-Allow:\n\ta", "Fix it", ("a",)),
        ("Fix it\n\nDelegit-Allow: a\n\n# Please enter a message.\n#\n\n# On branch main", "Fix it", ("a",)),
        ("Fix it\n\n(cherry picked from commit 1234)\nDelegit-Allow: a", "Fix it", ("a",)),
        ("Fix it\n\nDelegit-Step: soon\nDelegit-Allow:", "Fix it", ()),
    ],
)
def test_messages_that_people_write(message, instruction, allow):
    assert Record.parse(message) == Record(instruction, allow=allow)


def test_a_squash_keeps_the_allowances_of_what_it_squashed(repo):
    repo.commit("Start")
    repo.git("switch", "-qc", "side")
    repo.commit(Record("One", "r", 1, scope=("a",), allow=("lost:a",)).message(), {"a": "a"})
    repo.commit("Two\n\nDelegit-Allow: b", {"b": "b"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "--squash", "side")
    repo.git("commit", "--no-edit")
    assert Record.parse(repo.message()) == Record("One\n\nTwo", allow=("lost:a", "b"))


def test_trailers_of_a_later_version_are_not_guessed_at():
    with pytest.raises(DelegitError, match="version 2"):
        Record.parse("Do it\n\nDelegit-Version: 2\n")
