"""What a relay runs on: documents, and pairs of edits that should cancel out."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from delegit.delegates.safe_paths import folded, name_fault
from delegit.errors import DelegitError
from delegit.gate import CONFIG_FILE
from delegit.settings import reject_unknown

DISTRACTORS = "distractor_context/"


@dataclass(frozen=True, slots=True)
class Edit:
    instruction: str
    files: tuple[str, ...] = ()  # the documents afterwards, wildcards allowed; empty where the names stay


@dataclass(frozen=True, slots=True)
class Pair:
    forward: Edit
    inverse: Edit


@dataclass(frozen=True, slots=True)
class Sample:
    id: str
    domain: str
    documents: Mapping[str, bytes]
    pairs: tuple[Pair, ...]
    distractors: Mapping[str, bytes] = field(default_factory=dict)  # shown, never scored; all under DISTRACTORS
    target_length: int | None = field(default=None, repr=False)  # in words; the repr is part of a stored relay's name

    def schedule(self, round_trips: int, seed: int) -> list[Pair]:
        """Every pair once in shuffled order, and again. All delegates get the same order for a sample."""
        shuffler = random.Random(f"{seed} {self.id!a}")
        order: list[Pair] = []
        while len(order) < round_trips:
            order += shuffler.sample(self.pairs, len(self.pairs))
        return order[:round_trips]


def path_fault(paths: Sequence[str]) -> str | None:
    """Why these files cannot all be written into a scratch repository; None if they can."""
    for path in paths:
        if fault := name_fault(path):
            return f"the path {path!r} {fault}"
        if folded(path) == CONFIG_FILE:
            return f"a sample may not hold {CONFIG_FILE}, which could loosen the gate or name commands"
    folders = {folded(str(folder)) for path in paths for folder in PurePosixPath(path).parents}
    seen: set[str] = set()
    for path in paths:
        if folded(path) in seen or folded(path) in folders:
            return f"the path {path!r} clashes with another"
        seen.add(folded(path))
    return None


def select(samples: Sequence[Sample], domains: Sequence[str], ids: Sequence[str]) -> list[Sample]:
    """The samples that are in one of the domains or have one of the ids; all of them if neither is given."""
    known: set[str] = set()
    for sample in samples:
        if sample.id in known:
            raise DelegitError(f"Two samples are called {sample.id!r}.", "Give each file once.")
        known.add(sample.id)
    reject_unknown(domains, {sample.domain for sample in samples}, "--domain", "domain")
    reject_unknown(ids, known, "--sample", "sample")
    return [sample for sample in samples if not (domains or ids) or sample.domain in domains or sample.id in ids]
