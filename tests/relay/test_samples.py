"""Reading DELEGATE-52 lines, and making samples of the user's own files."""

import json
from collections import Counter

import pytest

from delegit.errors import DelegitError
from delegit.relay.own_files import READY_PAIRS, load_samples
from delegit.relay.sample import Edit, Pair, select


def line(**changes):
    start = {"state_id": "s", "solution_folder": "seed", "prompts": [{"prompt": "Go", "target_state": "t"}]}
    ways = [{"prompt": "On", "target_state": "t"}, {"prompt": "Back", "target_state": "s"}]
    files = {"seed/a.txt": "é\n", "seed/b/c.bin": "base64:AAEC", "distractor_context/d.txt": "d", "t/answer": "x"}
    states = [start, {"state_id": "t", "context": ["*.json"], "prompts": ways}]
    fields = {"sample_id": "one", "sample_type": "text", "metadata": {"start_state": "s"}, "files": files}
    return json.dumps(fields | {"states": states} | changes)


def load(folder, *lines):
    (folder / "set.jsonl").write_text("\n".join(lines), errors="surrogateescape")
    return load_samples([folder / "set.jsonl"], None)


def test_a_line_becomes_documents_distractors_and_pairs(tmp_path):
    [sample] = load(tmp_path, line())
    assert sample.documents == {"a.txt": "é\n".encode(), "b/c.bin": b"\0\1\2"}
    assert sample.distractors == {"distractor_context/d.txt": b"d"}
    assert sample.pairs == (Pair(Edit("Go", ("*.json",)), Edit("Back", ("a.txt", "b/c.bin"))),)


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ('{"sample_id": ', "not JSON"),
        ("\udcff", "decode"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ("[]", "an object"),
        (line(sample_id="first"), "used twice"),
        (line(sample_id=7), "must be text"),
        (line(states=[3]), "an object"),
        (line(metadata={}), "start state"),
        (line(files={"other/a": "x"}), "solution folder"),
        (line(files={"seed/a": 1}), "must be text"),
        (line(files={"seed/a": "base64:!"}), "cannot be decoded"),
        (line(files={"seed/a": "x", "seed/a/b": "x"}), "clashes"),
        (line(files={"seed/a": "x", "seed/A": "x"}), "clashes"),
        (line(files={"seed/.delegit.toml": "x"}), "may not hold"),
        (line().replace('"target_state": "s"', '"target_state": "t"'), "leads back"),
        (line().replace('"state_id": "t"', '"state_id": "u"'), "not there"),
        (line().replace('"Go"', '" "'), "blank"),
        *(
            (line(files={"seed/a": "x", path: "x"}), "the path")
            for path in (
                "seed/../../x",
                "seed//x",
                "/x",
                "seed/.git/config",
                "distractor_context/../../x",
                "seed/..\\x",
            )
        ),
    ],
)
def test_a_bad_line_is_named_by_its_number(tmp_path, bad, why):
    with pytest.raises(DelegitError, match=f"line 3: .*{why}"):
        load(tmp_path, line(sample_id="first"), "", bad)


def test_selection_by_domain_and_by_id():
    shipped = load_samples([], None)
    assert [sample.id for sample in select(shipped, ["table"], ["choir"])] == ["seeds", "choir"]
    with pytest.raises(DelegitError, match="unknown domain") as raised:
        select(shipped, ["tabel"], [])
    assert "table" in raised.value.hint


def test_the_schedule_is_seeded_and_even():
    sample = load_samples([], None)[0]
    assert sample.schedule(10, 1) == sample.schedule(10, 1) != sample.schedule(10, 2)
    assert sorted(Counter(sample.schedule(10, 1)).values()) == [2, 2, 3, 3]


def test_each_kind_of_file_finds_its_ready_pairs(tmp_path):
    for shipped, domain in zip(load_samples([], None), READY_PAIRS, strict=True):
        [(name, data)] = shipped.documents.items()
        (tmp_path / name).write_bytes(data)
        [sample] = load_samples([tmp_path / name], None)
        assert sample.domain == domain
        assert all(name in pair.forward.instruction and "{" not in repr(pair) for pair in sample.pairs)


def test_a_folder_is_one_sample_without_its_hidden_files(tmp_path):
    (tmp_path / "book/part").mkdir(parents=True)
    for name in ("book/part/one.md", "book/.env"):
        (tmp_path / name).write_text("text\n")
    (tmp_path / "p.toml").write_text('[[pair]]\ninstruction = "Join {file}"\ninverse = "Part"\nfiles = "{stem}.md"')
    [sample] = load_samples([tmp_path / "book"], str(tmp_path / "p.toml"))
    assert sample.pairs == (Pair(Edit("Join part/one.md", ("book.md",)), Edit("Part", ("part/one.md",))),)


@pytest.mark.parametrize(
    ("toml", "why"),
    [
        ("", "no pairs"),
        ("version = 2", "'version'"),
        ("[[pair]]\ninstruction = 'a'", "Pair 1 .* lacks"),
        ("[[pair]]\ninstruction = 'a'\ninvers = 'b'", "unknown key"),
    ],
)
def test_bad_pairs_are_named(tmp_path, toml, why):
    (tmp_path / "a.txt").write_text("text\n")
    (tmp_path / "p.toml").write_text(toml)
    with pytest.raises(DelegitError, match=why):
        load_samples([tmp_path / "a.txt"], str(tmp_path / "p.toml"))
