"""One sample's round trips with one delegate, in a scratch repository of its own."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from delegit.delegates.keys import one_line
from delegit.delegates.protocol import Delegate
from delegit.gate import Drift, Erosion
from delegit.git import Repo, scratch
from delegit.git.files import changed_files
from delegit.relay.folder import discard
from delegit.relay.results import RoundTrip
from delegit.relay.sample import DISTRACTORS, Edit, Pair, Sample
from delegit.relay.score import Score, score
from delegit.relay.staging import Staged
from delegit.review.reviewer import Reviewer
from delegit.steps import store
from delegit.steps.plan import Options, Step
from delegit.steps.runner import Runner, StepResult, new_run_id

# Whatever the user's git settings or a sample's own attributes say, bytes are stored as they are.
_PLAIN_BYTES = "* -text -filter -ident -working-tree-encoding\n"


@dataclass
class SampleRun:
    """Progress is saved after each round trip, beside the repository, and found there again."""

    sample: Sample
    schedule: Sequence[Pair]
    delegate: Delegate
    options: Options
    folder: Path
    seed: int = 0
    reviewer: Reviewer | None = None

    def __post_init__(self) -> None:
        self._file = self.folder.with_name(f"{self.folder.name}.json")
        saved = store.load(self._file) or {"run": new_run_id(), "trips": [], "drift": {}}
        try:
            self._run: str = saved["run"]
            self.trips = [RoundTrip(**trip | {"score": Score(*trip["score"])}) for trip in saved["trips"]]
            self._drift = Drift({path: Erosion(*erosion) for path, erosion in saved["drift"].items()})
        except (KeyError, TypeError, AttributeError):
            raise store.damaged(self._file) from None

    def save(self) -> None:
        trips = [asdict(trip) for trip in self.trips]
        store.save(self._file, {"run": self._run, "trips": trips, "drift": self._drift.files})

    def play(self) -> Generator[None, None, None]:
        """Add the round trips that remain, pausing after each, so that the caller can save it or stop."""
        if len(self.trips) == len(self.schedule):
            return
        delegate = Staged(self.delegate, self.sample)
        reviewer = self.reviewer and replace(self.reviewer, replies={})  # or samples would share each other's tokens
        with self._open() as repo, Runner(repo, delegate, self.options, run=self._run, reviewer=reviewer) as runner:
            runner.drift = self._drift
            if self.trips:
                repo.git("reset", "-q", "--hard", self.trips[-1].commit)  # a round trip that was cut short goes
            for pair in self.schedule[len(self.trips) :]:
                self.trips.append(self._round_trip(repo, runner, delegate, pair))
                self._drift = runner.drift
                yield

    def _open(self) -> Repo:
        if self.trips:
            for lock in (self.folder / ".git").glob("**/*.lock"):  # left by a git that was killed
                lock.unlink()
            return Repo.open(self.folder)
        discard(self.folder)
        files = {**self.sample.documents, ".git/info/attributes": _PLAIN_BYTES.encode()}
        for path, data in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(data)
        repo = scratch.create(self.folder, "Add the original documents")
        repo.git("config", "core.excludesFile", "")
        repo.git("tag", "--no-sign", "original")
        return repo

    def _round_trip(self, repo: Repo, runner: Runner, delegate: Staged, pair: Pair) -> RoundTrip:
        number, start, drift = len(self.trips) + 1, repo.commit("HEAD").id, runner.drift

        def step(edit: Edit, step_number: int) -> StepResult:
            delegate.expected, delegate.seed = edit.files, f"{self.seed} {self.sample.id!a} {step_number}"
            # A relay that an earlier release began has its distractors in the repository.
            paths = tuple(path for path in repo.paths("HEAD") if not path.startswith(DISTRACTORS))
            return runner.step(Step(edit.instruction, paths), step_number)

        steps = [step(pair.forward, 2 * number - 1)]
        if steps[0].landed or not self.options.gate:
            steps.append(step(pair.inverse, 2 * number))
        if self.options.gate and not steps[-1].landed:
            repo.git("reset", "-q", "--hard", start)
            runner.drift = drift
        repo.git("tag", "--no-sign", "--force", f"round-trip-{number}")
        files = changed_files(repo, None, "HEAD")[1]
        documents = {path: file.data for path, file in files.items() if not path.startswith(DISTRACTORS)}
        return RoundTrip(
            pair.forward.instruction,
            score(self.sample.documents, documents),
            repo.commit("HEAD").id,
            steps_tried=len(steps),
            steps_landed=sum(result.landed for result in steps),
            input_tokens=sum(result.input_tokens for result in steps),
            output_tokens=sum(result.output_tokens for result in steps),
            setback=next((one_line(f"step {s.number}: {s.last.reason}") for s in steps if not s.landed), None),
        )
