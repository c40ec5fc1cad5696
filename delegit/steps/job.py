"""A run as it is stored, so that `--resume` can carry it on. Which steps have landed, git itself says."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from delegit.delegates.keys import redact, unredact
from delegit.delegates.spec import DelegateSpec
from delegit.errors import DelegitError
from delegit.gate import CONFIG_FILE
from delegit.git import Repo
from delegit.git.checkout import in_the_way
from delegit.paths import matches
from delegit.steps import store
from delegit.steps.config import load_config
from delegit.steps.plan import Options, Plan, Step
from delegit.steps.runner import new_run_id


@dataclass(slots=True)
class Job:
    run: str
    branch: str | None
    start: str
    is_plan: bool
    steps: tuple[Step, ...]
    options: Options
    delegate: DelegateSpec | None  # None only in a dry run, or once finished
    reviewer: DelegateSpec | None = None
    landed: list[int] = field(default_factory=list)  # only to notice that history was rewritten
    skipped: list[int] = field(default_factory=list)
    finished: bool = False

    @classmethod
    def begin(
        cls,
        repo: Repo,
        work: Plan | Step,
        flags: dict[str, Any],
        delegate: DelegateSpec | None,
        reviewer: DelegateSpec | None,
    ) -> Job:
        """Flags win over the plan, and the plan over `.delegit.toml`."""
        start = repo.commit("HEAD").id
        plan = work if isinstance(work, Plan) else Plan((work,))
        options = Options(drift=len(plan.steps) > 1).overlaid(
            load_config(repo, start).run._asdict(), plan.settings, flags
        )
        return cls(new_run_id(), repo.branch(), start, work is plan, plan.steps, options, delegate, reviewer)

    @classmethod
    def latest(cls, repo: Repo) -> Job:
        """A single step that was cut short, or else the last plan: a step run by hand does not displace that."""
        single, plan = (cls._read(_file(repo, is_plan)) for is_plan in (False, True))
        job = single if single and not (single.finished and plan) else plan
        if job is None:
            raise DelegitError("There is no run to resume.", "Start one: delegit run --plan FILE")
        return job

    @classmethod
    def checks_of(cls, repo: Repo, run: str, step: int) -> tuple[tuple[str, ...], float | None]:
        """The checks that a step has to pass, and their timeout. Once its run is forgotten, those of the settings."""
        for path in (_file(repo, False), _file(repo, True)):
            if (stored := store.load(path)) and stored.get("run") == run:
                job = store.build(cls, stored | {"delegate": None, "reviewer": None}, path)
                checks = dict.fromkeys(job.steps[step - 1].check + job.options.check)
                return tuple(map(_with_keys, checks)), job.options.timeout
        settings = load_config(repo, "HEAD").run
        return settings.check, settings.timeout

    def save(self, repo: Repo) -> None:
        stored = {each.name: getattr(self, each.name) for each in fields(self)} | {
            "steps": [_mapped(asdict(step), redact) for step in self.steps],
            "options": _mapped(asdict(self.options), redact),
            "delegate": self.delegate and self.delegate.to_json(),
            "reviewer": self.reviewer and self.reviewer.to_json(),
        }
        store.save(_file(repo, self.is_plan), stored)
        if self.is_plan:
            _file(repo, False).unlink(missing_ok=True)

    @classmethod
    def _read(cls, path: Path) -> Job | None:
        if (stored := store.load(path)) is None:
            return None
        job = store.build(cls, stored | {"delegate": None, "reviewer": None}, path)
        if job.finished:  # nothing will be run, so no key has to be at hand
            return job
        job = store.build(cls, _mapped(asdict(job), _with_keys), path)
        specs = (stored.get(role) for role in ("delegate", "reviewer"))
        job.delegate, job.reviewer = (
            DelegateSpec.from_json(asdict(store.build(DelegateSpec, spec, path))) if spec else None for spec in specs
        )
        return job


def _file(repo: Repo, is_plan: bool) -> Path:
    return repo.git_dir / "delegit" / ("plan.json" if is_plan else "step.json")


def _mapped(value: Any, change: Any) -> Any:
    """The same structure with each text changed, and with tuples for lists."""
    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(_mapped(item, change) for item in value)
    return change(value) if isinstance(value, str) else value


def _with_keys(text: str) -> str:
    if (whole := unredact(text)) is None:
        hint = "Export the variable that it names, or start again with the key in a variable."
        raise DelegitError(f"The run held a key, which was not stored: {text}", hint)
    return whole


def unknown_paths(repo: Repo, paths: tuple[str, ...]) -> list[str]:
    """Those that name no committed file."""
    doubtful = [path for path in paths if path != "." and repo.objects.read(f"HEAD:{path}") is None]
    files = repo.paths("HEAD") if doubtful else []
    return [path for path in doubtful if not any(matches(file, [path], anchored=True) for file in files)]


def require_committed(repo: Repo, paths: tuple[str, ...]) -> None:
    """Stop before the delegate is paid for an edit of files that it would not see as they are."""
    for path in unknown_paths(repo, paths):
        if (repo.root / path).exists():
            raise DelegitError(f"'{path}' is not committed.", "A step starts from the last commit, so commit it first.")
        raise DelegitError(f"There is no '{path}' in this repository.", "A file to be created needs no PATH.")
    named = [path for path in paths if (repo.root / path).is_file()]
    for path in in_the_way(repo, named) if named else ():
        hint = "A step starts from the last commit, so commit or stash them first."
        raise DelegitError(f"'{path}' has uncommitted changes.", hint)


def has_uncommitted_settings(repo: Repo) -> bool:
    """Such settings are not in force, though whoever has just protected a path will think so."""
    return (repo.root / CONFIG_FILE).exists() and bool(in_the_way(repo, [CONFIG_FILE]))
