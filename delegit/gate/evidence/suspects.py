"""A change that may be an accident, with the rest of its file and of its step to compare it with."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cache, cached_property

from delegit.diff.changes import Change, Kind, line_around
from delegit.diff.ledger import Ledger, balance
from delegit.diff.slots import Slots, plain_words, stands_in
from delegit.formats.model import Document
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.evidence.listings import sources
from delegit.gate.evidence.places import Form, Place, is_logic, place_of, places_of, position
from delegit.gate.evidence.upkeep import is_version
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.instruction import stems
from delegit.tuning import TUNING

_REGULAR = (Ground.CONSERVED, Ground.FOLLOWS, Ground.DICTATED, Ground.ASKED_RULE, Ground.RULE)
_SAMPLE = 200  # of a file's changes, places or like words that are looked at
_WINDOW = 20_000  # characters on each side of a change in which its like are sought


class Survey:
    """What holds for the whole step."""

    def __init__(self, step: Comparison, rulings: Rulings) -> None:
        self.step, self.rulings = step, rulings
        self.scenes = [Scene(self, name, changes) for name, changes in grouped(step.changes, step.family).items()]
        self.grounds = Counter(evidence.ground for evidence in rulings.values())
        self.loose: int = sum(place.is_loose for scene in self.scenes for place in scene.places)
        self.loose_forms = {place.form for scene in self.scenes for place in scene.places if place.is_loose}
        self.edited: int = sum(any(c.old_words or c.new_words for c in scene.changes) for scene in self.scenes)
        self.worded = len(rulings) - self.grounds[Ground.LAYOUT]
        self.unproven = sum(not evidence.is_proof for evidence in rulings.values())
        self._terms = set(plain_words(" ".join(step.instruction.terms)))
        self.is_told: Callable[[str], bool] = cache(self._is_told)

    def _is_told(self, word: str) -> bool:
        return word in self._terms or (bool(roots := stems([word])) and roots <= self.step.instruction.stems)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.step.changes)

    @cached_property
    def mechanical(self) -> set[str]:
        return self.step.rearranged | sources(self.step)

    @cached_property
    def docs(self) -> dict[tuple[str, bool], list[Document]]:
        """By family, the bases and the results."""
        found: dict[tuple[str, bool], list[Document]] = {}
        for is_base, roots in ((True, self.step.alignment.old_roots), (False, self.step.alignment.new_roots)):
            for root in roots:
                found.setdefault((self.step.family_of(root.doc), is_base), []).append(root.doc)
        return found


class Scene:
    """What holds for one file, or for the files that content passed between."""

    def __init__(self, survey: Survey, family: str, changes: list[Change]) -> None:
        self.survey, self.family, self.changes = survey, family, changes
        self.places = places_of(changes, survey.rulings)
        self.slots = cache(self._slots)

    def suspects(self) -> Iterator[Suspect]:
        if len(self.places) <= _SAMPLE:
            yield from (each for each in self._wholes + self._parts)

    @cached_property
    def _wholes(self) -> list[Suspect]:
        """Each place, and each change that was taken for part of a rule though no other is quite like it."""
        rulings = self.survey.rulings
        ruled = (c for c in self.changes if rulings[c].ground is Ground.RULE and (c.old_words or c.new_words))
        odd = [c for c in ruled if not (is_logic(c) or rulings[c].is_computed or self.recurs(c))][: _SAMPLE // 2]
        return [Suspect(self, place) for place in self.places + [place_of([change], rulings) for change in odd]]

    @cached_property
    def _parts(self) -> list[Suspect]:
        """An accident may stand right beside the work, so the changes of a place are also taken singly."""
        changes = (change for place in self.places if 1 < len(place.changes) < 30 for change in place.changes)
        parts = (Suspect(self, place_of([change], self.survey.rulings), is_part=True) for change in changes)
        return [part for part in parts if part.residue]

    def docs(self, *, is_base: bool) -> list[Document]:
        return self.survey.docs.get((self.family, is_base), [])

    def recurs(self, change: Change) -> bool:
        return self._edits[_edit(change)] > 1

    @cached_property
    def _edits(self) -> Counter[Hashable]:
        return Counter(_edit(change) for change in self.changes if change.kind is Kind.EDITED)

    @cached_property
    def grounds(self) -> Counter[Ground]:
        return Counter(self.survey.rulings[c].ground for c in self.changes[: 5 * _SAMPLE] if not is_version(c))

    @cached_property
    def is_mechanical(self) -> bool:
        """Whether the file was rearranged, or more of it changed by rule than in places that nothing explains."""
        regular, loose = sum(self.grounds[g] for g in _REGULAR), sum(place.is_loose for place in self.places)
        return self.family in self.survey.mechanical or regular >= max(TUNING.recurs, loose)

    @cached_property
    def is_named(self) -> bool:
        paths = {doc.path for is_base in (True, False) for doc in self.docs(is_base=is_base)[: TUNING.recurs]}
        return any(clause.names_path(path) for clause in self.survey.step.instruction.orders for path in paths)

    @cached_property
    def density(self) -> float:
        """Changes for each line of the base."""
        return len(self.changes) / (1 + sum(doc.text.count("\n") for doc in self.docs(is_base=True)))

    @cached_property
    def forms(self) -> Counter[Form]:
        return Counter(each.place.form for each in self._wholes)

    @cached_property
    def residues(self) -> Counter[Hashable]:
        """How many suspects leave each sort of residue, in all and for each form."""

        def counted(suspects: list[Suspect]) -> Counter[Hashable]:
            return Counter(key for each in suspects for key in (each.sort, (each.sort, each.place.form)))

        return counted(self._wholes) | counted([s for s in self._wholes if len(s.place.changes) == 1] + self._parts)

    @cached_property
    def swaps(self) -> set[Hashable]:
        return {(*each.old, None, *each.new) for each in self._wholes if each.old and each.new}

    @cached_property
    def unmapped(self) -> set[Change]:
        """Each value has one counterpart wherever it stands, but for these."""
        edits = (c for c in self.changes if c.old_words and c.new_words and c.doc.family != "prose" and not is_logic(c))
        regular, odd = 0, dict[Change, int]()
        for changes in grouped(edits, lambda change: (change.field, *change.old_words)).values():
            usual, times = Counter(tuple(change.new_words) for change in changes).most_common(1)[0]
            regular += times if times > 1 else 0
            odd |= {change: times for change in changes if tuple(change.new_words) != usual}
        is_mapping = regular >= TUNING.recurs and len(odd) <= 1 + regular // 40
        return {change for change, times in odd.items() if times > 1 and is_mapping}

    @cached_property
    def results(self) -> str:
        return " ".join(map(self.survey.step.lowered, self.docs(is_base=False)))

    @cached_property
    def lines(self) -> list[tuple[str, int]]:
        """Where each edit, loss or addition is."""
        worded = (c for c in self.changes if (c.old or c.new) and self.survey.rulings[c].ground is not Ground.LAYOUT)
        return sorted(position(change)[:2] for change in worded)

    def _slots(self, doc: Document, is_base: bool, start: int) -> tuple[Slots, set[int]]:
        """The words of a part of a document, and those that changed."""
        slots, changed = Slots(doc.text[start : start + 3 * _WINDOW]), set[int]()
        for change in self.survey.step.by_path[doc.path]:
            node, run = (change.before, change.old) if is_base else (change.after, change.new)
            if node and node.doc is doc and run:
                changed.update(range(slots.index_at(run[0].start - start), slots.index_at(run[-1].end - start)))
            elif node and node.doc is doc and is_base and change.new and not (change.fills_lines or change.is_remnant):
                changed.add(slots.index_at(change.old_span[0] - start))
        return slots, changed


def _edit(change: Change) -> Hashable:
    words = (*change.old_words, None, *change.new_words)
    return words if len(words) > 1 else (change.old_text, change.new_text)


class Suspect:
    def __init__(self, scene: Scene, place: Place, *, is_part: bool = False) -> None:
        self.scene, self.survey, self.place, self.is_part = scene, scene.survey, place, is_part
        self.changes, self.first = place.changes, place.changes[0]
        self.old, self.new = balance(place.changes)

    @cached_property
    def lost(self) -> list[str]:
        """Its words that the step as a whole has less of, and that the instruction does not have."""
        return [word for word in self.old if self.survey.ledger.net[word] < 0 and not self.survey.is_told(word)]

    @cached_property
    def made(self) -> list[str]:
        return [word for word in self.new if self.survey.ledger.net[word] > 0 and not self.survey.is_told(word)]

    @cached_property
    def _residues(self) -> tuple[list[str], list[str]]:
        taken, written = self.survey.ledger.taken, self.survey.ledger.written
        lost, made = ([word for word in side if taken[word] + written[word] < 2] for side in (self.lost, self.made))
        return lost, made

    @property
    def residue(self) -> list[str]:
        """The words that it lost or made, and that no other change took out or put in."""
        return self._residues[0] + self._residues[1]

    @property
    def sort(self) -> Hashable:
        """Whether its residue is of words or of figures, lost or made."""
        return tuple(frozenset(word[0].isdigit() for word in side) for side in self._residues)

    def is_absent(self, words: list[str], *, from_base: bool) -> bool:
        texts = [self.survey.step.lowered(doc) for doc in self.scene.docs(is_base=from_base)]
        return any(not any(stands_in(word, text) for text in texts) for word in words[:6])

    @cached_property
    def is_near_miss(self) -> bool:
        if not 0 < len(self.old) == len(self.new) <= 2:
            return False
        from rapidfuzz.distance import DamerauLevenshtein

        return all(
            was[0].isdigit() == now[0].isdigit() and DamerauLevenshtein.distance(was, now) <= max(1, len(was) // 3)
            for was, now in zip(self.old, self.new, strict=True)
        )

    @cached_property
    def distance(self) -> float:
        """In lines, to the nearest other change in its file."""
        own, lines = sorted(position(c)[:2] for c in self.changes), self.scene.lines
        start, end = bisect_left(lines, own[0]), bisect_right(lines, own[-1])
        pairs = (*zip(lines[:start][-1:], own, strict=False), *zip(lines[end : end + 1], own[::-1], strict=False))
        gaps = (abs(other[1] - line) for other, (path, line) in pairs if other[0] == path)
        return 0 if end - start > len(own) else min(gaps, default=float("inf"))

    @cached_property
    def _site(self) -> tuple[Document, bool, int, int]:
        """Where its first words went from, or else came to."""
        worded = [c for c in self.changes if c.old_words] or [c for c in self.changes if c.new_words] or self.changes
        change = worded[0]
        if change.new and change.after and not change.old:
            return change.after.doc, False, change.new[0].start, change.new[-1].end
        return change.doc, True, *((change.old[0].start, change.old[-1].end) if change.old else change.old_span)

    @cached_property
    def beside(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The words before and after it on its line."""
        doc, _, start, end = self._site
        lead, trail = line_around(doc.text, start, end)
        return plain_words(lead), plain_words(trail)

    @cached_property
    def peers(self) -> list[tuple[int, int]]:
        """For each of its slots, how many other words have it, and how many of those changed too."""
        doc, is_base, start, end = self._site
        if is_logic(self.first):
            return []
        offset = max(0, start // _WINDOW - 1) * _WINDOW
        slots, changed = self.scene.slots(doc, is_base, offset)
        own = range(first := slots.index_at(start - offset), max(first + 1, slots.index_at(end - offset)))
        groups = ([index for index in group[:_SAMPLE] if index not in own] for group in slots.peers(first))

        def has_changed(index: int) -> bool:
            word = slots.words[index]
            return index in changed or (self.first.is_reshaped and self.is_absent([word], from_base=not is_base))

        return [(len(group), sum(map(has_changed, group))) for group in groups]
