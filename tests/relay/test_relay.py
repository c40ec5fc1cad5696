"""Whole relays, with scripted delegates whose loss is known."""

import csv
import json
import sys
import threading
from dataclasses import dataclass, field, replace

import pytest

from delegit.delegates.protocol import Outcome
from delegit.errors import DelegitError
from delegit.relay.delegate52 import read_samples
from delegit.relay.relay import Relay
from delegit.relay.sample import Edit, Pair, Sample
from delegit.render.relay import relay_page, relay_text
from tests.conftest import Sandbox

TABLE = "name,count,price\n" + "".join(f"item{chr(97 + n)},{100 + n},{n}.25\n" for n in range(19))  # 20 equal lines
THERE, BACK = "Rename the column count to stock", "Rename the column stock to count"
SAMPLE = Sample("stock", "table", {"t.csv": TABLE.encode()}, (Pair(Edit(THERE), Edit(BACK)),))


@dataclass
class Scripted:
    """Renames the column, and on the way back drops some rows. `trouble` is asked before each call."""

    drops: int = 0
    trouble: object = lambda task, call: None
    tasks: list = field(default_factory=list)
    label = "scripted"
    litter = ()

    def edit(self, task):
        self.tasks.append(task)
        if outcome := self.trouble(task, len(self.tasks)):
            return outcome
        path = task.worktree / "t.csv"
        lines = path.read_text().splitlines(keepends=True)
        back = task.instruction == BACK
        lines[0] = "name,count,price\n" if back else "name,stock,price\n"
        del lines[5 : 5 + self.drops * back]
        path.write_bytes("".join(lines).encode())
        return Outcome(input_tokens=100, output_tokens=10)


def play(tmp_path, delegate, *, gate, sample=SAMPLE, trips=2, retries=0, **options):
    results = Relay([sample], [delegate], [gate], trips, retries=retries).run(tmp_path / "relays", **options)
    return results.arms[0].samples[0]


def steps(result):
    return result.total("steps_landed"), result.total("steps_tried")


def test_without_the_gate_loss_adds_up_as_arithmetic_predicts(tmp_path):
    result = play(tmp_path, Scripted(drops=2), gate=False, trips=3)
    assert result.scores == [0.9, 0.8, 0.7]
    assert (result.deletion, result.corruption, result.verdict) == (0.3, 0, "catastrophic")
    assert (steps(result), len(result.drops), result.total("input_tokens")) == ((6, 6), 3, 600)
    assert not list((tmp_path / "relays").iterdir())


def test_a_refused_inverse_goes_back_to_the_start_of_its_round_trip(tmp_path):
    result = play(tmp_path, Scripted(drops=2), gate=True, keep=True)
    assert (result.scores, steps(result), result.verdict) == ([1, 1], (2, 4), "stalled")
    assert Sandbox(result.repository).git("rev-list", "--count", "HEAD") == "1"
    assert result.trips[1].setback.startswith("step 4: ")


def test_with_retries_the_damage_is_repaired_and_every_step_lands(tmp_path):
    result = play(tmp_path, Scripted(drops=2), gate=True, retries=1)
    assert (result.scores, steps(result), result.verdict) == ([1, 1], (4, 4), "ready")


def test_the_inverse_of_a_refused_edit_is_not_tried(tmp_path):
    assert steps(play(tmp_path, Scripted(trouble=lambda *_: Outcome("no")), gate=True)) == (0, 2)


def test_without_the_gate_a_failed_inverse_is_not_excused(tmp_path):
    delegate = Scripted(trouble=lambda task, _: task.instruction == BACK and Outcome("no"))
    assert play(tmp_path, delegate, gate=False, trips=1).scores == [0.95]


def test_a_conversion_hands_on_only_its_result_and_distractors_are_shown(tmp_path):
    def convert(task, call):
        if call == 1:
            rows = csv.DictReader(TABLE.splitlines())
            (task.worktree / "t.json").write_text(json.dumps(list(rows), indent=1))
        else:
            (task.worktree / "t.csv").write_text(TABLE)
        return Outcome()

    pair = Pair(Edit("Convert t.csv to JSON", ("*.json",)), Edit("Convert t.json to CSV", ("t.csv",)))
    sample = Sample("s", "", SAMPLE.documents, (pair,), {"distractor_context/other.csv": b"a,b\n1,2\n"})
    delegate = Scripted(trouble=convert)
    result = play(tmp_path, delegate, gate=True, sample=sample, trips=1)
    assert (result.scores, steps(result)) == ([1], (2, 2))
    assert [set(task.files) for task in delegate.tasks] == [{"t.csv", "other.csv"}, {"t.json", "other.csv"}]
    assert delegate.tasks[0].instruction.endswith("*.json")


@pytest.mark.parametrize("gate", [True, False])
def test_distractors_are_shuffled_in_unlabelled_and_come_back_untouched(tmp_path, gate):
    def meddle(task, call):
        assert (task.context, task.scope, (task.worktree / "a.csv").read_text()) == ((), task.files, "a\n")
        assert "distractor" not in repr(replace(task, worktree=None))
        (task.worktree / "a.csv").write_text("changed\n")
        (task.worktree / "b.csv").unlink()
        (task.worktree / "t.csv").write_text(TABLE.replace("count", "stock") if call % 2 else TABLE)
        return Outcome()

    others = {f"distractor_context/{name}.csv": f"{name}\n".encode() for name in "abt"}
    sample = replace(SAMPLE, distractors=others, pairs=(Pair(Edit(THERE, ("t.csv",)), Edit(BACK, ("t.csv",))),))
    first, second = Scripted(trouble=meddle), Scripted(trouble=meddle)
    for delegate in (first, second):
        result = play(tmp_path, delegate, gate=gate, sample=sample)
        assert (result.scores, steps(result)) == ([1, 1], (4, 4))
    orders = [task.files for task in first.tasks]
    assert (len(set(orders)) > 1, orders) == (True, [task.files for task in second.tasks])
    assert first.tasks[0].instruction.endswith("belongs in: t.csv")


@pytest.mark.parametrize("domain", ["fiction", "table"])
def test_fiction_is_given_its_target_length_both_ways(tmp_path, domain):
    def state(id, prompt, target):
        return {"state_id": id, "solution_folder": id, "prompts": [{"prompt": prompt, "target_state": target}]}

    states = [state("basic_state", THERE, "next"), state("next", BACK, "basic_state")]
    line = {"sample_id": "s", "sample_type": domain, "metadata": {"target_length": 2500}, "states": states}
    (tmp_path / "s.jsonl").write_text(json.dumps(line | {"files": {"basic_state/t.csv": TABLE}}))
    delegate = Scripted()
    play(tmp_path, delegate, gate=False, sample=read_samples(tmp_path / "s.jsonl")[0], trips=1)
    assert ["about 2500 words" in task.instruction for task in delegate.tasks] == [domain == "fiction"] * 2


def test_a_stopped_relay_resumes_at_the_round_trip_that_was_cut_short(tmp_path):
    def outage(_, call):
        if call == 4:
            raise DelegitError("The endpoint is down.")

    with pytest.raises(DelegitError, match="down"):
        play(tmp_path, Scripted(1, outage), gate=False, trips=3)
    with pytest.raises(DelegitError, match="no unfinished relay"):
        play(tmp_path, Scripted(1), gate=False, trips=4, resume=True)
    delegate = Scripted(1)
    result = play(tmp_path, delegate, gate=False, trips=3, resume=True)
    assert (result.scores, steps(result), len(delegate.tasks)) == ([0.95, 0.9, 0.85], (6, 6), 4)
    assert not list((tmp_path / "relays").iterdir())


def test_samples_run_at_once_up_to_the_limit(tmp_path):
    together, threads = threading.Barrier(2, timeout=60), set()

    def meet(*_):
        threads.add(threading.get_ident())
        together.wait()
        return Outcome("no")

    samples = [Sample(name, "", SAMPLE.documents, SAMPLE.pairs) for name in "abcd"]
    results = Relay(samples, [Scripted(trouble=meet)], [True], 1, retries=0).run(tmp_path, jobs=2)
    assert [sample.sample_id for sample in results.arms[0].samples] == list("abcd")
    assert len(threads) == 2


def test_the_users_git_settings_do_not_touch_the_samples(tmp_path, sealed):
    (sealed / "ignore").write_text("*.csv\n")
    settings = f"[core]\nautocrlf = input\nexcludesFile = {(sealed / 'ignore').as_posix()}\n"
    (sealed / ".gitconfig").write_text(settings + "[commit]\ngpgSign = true\n[tag]\ngpgSign = true\n")
    documents = {"t.csv": TABLE.replace("\n", "\r\n").encode(), ".gitattributes": b"* text=auto\n"}
    result = play(tmp_path, Scripted(), gate=False, sample=Sample("s", "", documents, SAMPLE.pairs), trips=1, keep=True)
    assert (result.scores, steps(result)) == ([1], (2, 2))
    assert int(Sandbox(result.repository).git("cat-file", "-s", "original:t.csv")) == len(documents["t.csv"])


def test_a_samples_text_stays_text_in_the_terminal_and_the_page(tmp_path):
    sample = Sample("<img src=x>\x1b[2J", "<script>", SAMPLE.documents, (Pair(Edit("<script>"), Edit(BACK)),))
    results = Relay([sample], [Scripted(drops=4)], [False], 1).run(tmp_path, keep=True)
    assert "\x1b[2J" not in relay_text(results)
    assert "20 points at step 2" in relay_text(results)
    page = relay_page(results)
    assert "<svg" in page
    assert not any(text in page for text in ("<img", "<script", "\x1b"))


@pytest.mark.skipif(sys.platform == "win32", reason="uses sh")
def test_the_command_runs_both_ways_and_bisect_finds_the_step(tmp_path, cli):
    (tmp_path / "t.csv").write_text(TABLE)
    (tmp_path / "pairs.toml").write_text(f'[[pair]]\ninstruction = "{THERE}"\ninverse = "{BACK}"\n')
    script = "if grep -q 'to stock'; then e=s/count/stock/; else e='s/stock/count/;7d'; fi; sed $e t.csv >n; mv n t.csv"
    options = ("--pairs", "pairs.toml", "--exec", script, "--round-trips", 1, "--retries", 0, "--keep", "--json")
    done = cli("relay", "t.csv", *options, "--html", "relay.html", cwd=tmp_path)
    assert (done.code, done.json["schema"]) == (0, 1)
    gated, ungated = done.json["samples"]
    fields = ("sample_id", "gate", "scores", "steps_tried", "steps_landed")
    assert [gated[name] for name in fields] == ["t.csv", True, [1], 2, 1]
    assert [ungated[name] for name in fields] == ["t.csv", False, [0.95], 2, 2]
    assert "95.0%" in (tmp_path / "relay.html").read_text(encoding="utf-8")
    assert (tmp_path / "t.csv").read_text() == TABLE
    found = cli("bisect", "original", "--json", cwd=ungated["repository"])
    assert found.json["first_bad"] == ungated["trips"][0]["commit"]
