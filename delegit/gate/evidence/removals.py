"""A mention permits a removal only if a word of removal governs it, or the removal is all that the step did."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, cached_property
from itertools import takewhile
from posixpath import basename, splitext

from delegit.diff.changes import Change, Kind, line_around
from delegit.diff.nodes import Node
from delegit.diff.slots import plain_words, stands_in
from delegit.formats.model import Document, Role
from delegit.formats.tokens import text_values
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison
from delegit.gate.evidence.mentions import folded, setting
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.instruction import Clause, Stance, parse, stems, terms_of
from delegit.tuning import TUNING

_CONSUMING = frozenset(("merge", "convert", "turn", "combine", "extract"))
_EDITING = vocabulary.ADDING | {"rename", "correct", "change", "set"}  # which no deletion carries out
_SHORT = 6  # words: a longer prohibition describes, and does not point
_BRACKETED = r"\\?\w*[\[({][^\[\](){}]*[\])}]"
_MOST = 5_000  # losses that are looked for in the instruction


def removals(step: Comparison, rulings: Rulings) -> Found:
    """A clause that names some loss covers no other. One that names none covers what it loosely describes."""
    losses = [c for c in step.changes if _takes_away(c) and not rulings[c].is_proof][:_MOST]
    if not losses:
        return
    reader = _Reader(step, losses)
    is_all = all(change.is_deletion or rulings[change].is_proof for change in step.changes) and not step.rearranged
    clauses = step.instruction.clauses
    named = {clause: [change for change in losses if reader.is_named(change, clause)] for clause in clauses}
    has_object = any(clause.stance is Stance.REMOVES and changes for clause, changes in named.items())
    has_object = has_object or any(evidence.is_proof and change.is_deletion for change, evidence in rulings.items())
    permitted = {change for clause in clauses if clause.stance is Stance.REMOVES for change in named[clause]}
    renamed = {
        w for c in step.changes[:_MOST] if c.new and rulings[c].ground is Ground.DICTATED for w in folded(c.old_words)
    }
    for clause, changes in named.items():
        if clause.stance is Stance.FORBIDS:
            for change in (
                c for c in changes if _is_kept(step, c, clause) and reader.is_named(c, clause, exactly=True)
            ):
                if change not in permitted or not _is_part(change, clause):
                    yield change, Evidence(Ground.FORBIDDEN, "the instruction says to keep it")
        elif clause.verbs & _CONSUMING and not clause.cuts:
            for change in (change for change in changes if reader.is_named(change, clause, exactly=True)):
                if change.node.parent and not clause.names_path(change.doc.path) and not change.node.is_definition:
                    yield change, Evidence(Ground.MENTIONED, "it was to become something else")
        elif clause.cuts or (is_all and not has_object and not clause.verbs & _EDITING):
            is_spent = any(rulings[change].ground is Ground.RULE for change in changes)
            changes = [c for c in changes if not _is_renamed_only(c, clause, renamed)]
            exact = {c for c in changes if c.whole and reader.is_named(c, clause, exactly=True)}
            changes = [c for c in changes if len(exact) != 1 or not _only_resembles(c, next(iter(exact)))]
            if is_void := is_all and clause.verbs == {"replace"}:  # nothing was written in place of a whole unit
                changes = [change for change in changes if not change.whole]
            for change in changes:
                is_exact = clause.stance is Stance.REMOVES and change.is_deletion
                is_exact = is_exact and reader.is_named(change, clause, exactly=True)
                is_sure = (clause.stance is Stance.REMOVES and not (is_spent and change.whole)) or reader.is_named(
                    change, clause, exactly=True
                )
                ground = Ground.DICTATED if is_exact else Ground.MENTIONED if is_sure else Ground.HINTED
                yield change, Evidence(ground, "its removal was asked for")
            if clause.cuts and not is_void and not any(reader.is_named(c, clause, exactly=True) for c in changes):
                for change in (change for change in losses if rulings[change].ground is not Ground.RULE):
                    is_moved = clause.verbs & vocabulary.ARRANGING or (
                        change.kind is Kind.EDITED and "move" in clause.stated
                    )
                    if not is_spent and not is_moved and reader.is_singled_out(change, clause):
                        yield change, Evidence(Ground.MENTIONED, "the instruction describes it")
                    elif reader.is_described(change, clause):
                        yield change, Evidence(Ground.HINTED, "the instruction describes it")
    if not any(named.values()):
        yield from _wrong_target(step, [change for change in losses if rulings[change].ground is Ground.NONE])
    for change in losses:
        if reader.is_used_up(change):
            is_asked = any(change in named[clause] for clause in clauses if clause.stance is Stance.REMOVES)
            is_proof = (is_asked and not reader.is_source(change.doc)) or _only_refers(step, change)
            yield change, Evidence(Ground.DICTATED if is_proof else Ground.MENTIONED, "the file has served")
        elif change.node.parent is None and len(change.old_words) < TUNING.missed / 2 and step.rearranged:
            yield change, Evidence(Ground.RELATED, "the file held next to nothing")
    for clause in (clause for clause in parse(step.intent.claim).orders if clause.cuts):
        claimed = (change for change in losses if reader.is_named(change, clause, exactly=True))
        yield from ((change, Evidence(Ground.MENTIONED, "the delegate says that it was meant")) for change in claimed)


def _is_renamed_only(change: Change, clause: Clause, renamed: set[str]) -> bool:
    """Whether all that a clause names in a lost unit is a word that it has replaced elsewhere."""
    is_unit = change.whole and change.node.parent and change.role is not Role.FIELD
    shared = clause.terms & folded(change.old_words) if is_unit else set()
    return bool(shared) and shared <= renamed


def _only_refers(step: Comparison, change: Change) -> bool:
    """Whether a table that went held nothing but running numbers, paths, and words that the other files still have."""
    rows = [unit for unit in change.node.unit.children if unit.table and unit.role is Role.RECORD]
    if not (change.whole and change.node.parent is None and rows) or len(rows) > _MOST:
        return False
    kept = " ".join(f"{f.name} {step.lowered(f.after) if f.after else ''}" for f in step.files).casefold()
    words = (word for row in rows for word in plain_words(change.doc.source(row)))
    is_unchanged = not any(c.kind is Kind.EDITED and c.old_words and not c.old_text.isdigit() for c in step.changes)
    return is_unchanged and all(stands_in(w, kept) or (w.isdigit() and int(w[:9]) <= len(rows)) for w in words)


def _is_kept(step: Comparison, change: Change, clause: Clause) -> bool:
    """Whether a prohibition could be about lines that went. "Keep them in notes.txt" asks for them to leave."""
    is_order = (
        bool(clause.verbs)
        and not change.is_reshaped
        and len(clause.terms) <= _SHORT
        and not re.search(r"(?i)\bas an?\b", clause.text)
    )
    is_sent_away = any(file.old is None and basename(file.name) in clause.sentence for file in step.files)
    return is_order and change.fills_lines and change.role is not Role.COMMENT and not is_sent_away


def _only_resembles(change: Change, named: Change) -> bool:
    """Whether a unit is another of the kind that an order names exactly, and neither speaks of the other."""
    is_like = change.whole and (change.node.unit.kind, change.doc) == (named.node.unit.kind, named.doc)
    pairs = (change.node, named.node), (named.node, change.node)
    is_tied = change.doc.family == "code" and any((one.unit.name or "") in other.text for one, other in pairs)
    return is_like and change is not named and not is_tied


def templates(step: Comparison, rulings: Rulings) -> Found:
    """A line or a bracket that opens as a quotation in an order of removal does, as with `[TODO: ...]` or `★`."""
    openings = {
        tuple(takewhile(lambda value: value not in ".…n", text_values(phrase)[:4]))
        for clause in step.instruction.orders
        if clause.stance is Stance.REMOVES
        for phrase in clause.phrases_in(clause.text.casefold(), acted_on=True)
        if not phrase[0].isalnum()
    }
    for change in (change for change in step.changes[:_MOST] if change.old and not change.new and openings):
        text = change.old_text.strip()
        if change.fills_lines:
            text = text if change.whole else (line_around(change.doc.text, change.old[0].start, 0)[0] + text).strip()
        values = tuple(value.casefold() for value in text_values(text[:200]))
        is_comment = "\n" not in text and change.role is Role.COMMENT
        is_one = is_comment if change.fills_lines else re.fullmatch(f"(?:{_BRACKETED})+", text)
        if any(
            values == opening or (is_one and len(opening) > 1 and values[: len(opening)] == opening)
            for opening in openings
        ):
            yield change, Evidence(Ground.DICTATED, "it has the form that was to be removed")


def _wrong_target(step: Comparison, losses: list[Change]) -> Found:
    """What was to go is still there, and all that the step did was to remove something else."""
    for clause in step.instruction.orders if len(losses) == len(step.changes) <= TUNING.slips else ():
        for change in losses if clause.stance is Stance.REMOVES and all(c.fills_lines for c in losses) else ():
            named = [
                p
                for p in clause.phrases_in(step.lowered(change.doc), acted_on=True)
                if p not in change.doc.path.lower()
            ]
            if named and all(
                step.lowered(change.doc).count(p) <= TUNING.rare and p not in change.old_text.lower() for p in named
            ):
                yield (
                    change,
                    Evidence(Ground.EXCEPTION, f"the instruction asks to remove {named[0]}, which is still there"),
                )


def landmarks(step: Comparison, rulings: Rulings) -> Found:
    """In "add X after Y", Y has to stay."""
    for clause in step.instruction.using(vocabulary.ADDING):
        if not clause.cuts and re.search(
            r"(?i)\b(?:after|before|below|above|under|beside|between|next to)\b", clause.text
        ):
            for change in (change for change in step.changes[:_MOST] if change.old_words):
                text = change.old_text.lower() + (change.node.text.lower() if change.kind is Kind.EDITED else "")
                for phrase in clause.phrases_in(text, acted_on=False):
                    if not step.survives(change.doc, phrase) and phrase not in change.doc.path.lower():
                        yield change, Evidence(Ground.FORBIDDEN, f"the instruction adds something beside {phrase}")


def _takes_away(change: Change) -> bool:
    return change.is_deletion or (change.kind is Kind.EDITED and len(change.old_words) > len(change.new_words) + 2)


def _is_record(change: Change) -> bool:
    """Whether a whole record of several parts went."""
    is_whole = change.whole and change.role is Role.RECORD and change.doc.family == "data"
    return is_whole and (bool(change.node.unit.children) or "\n" in change.node.text)


def _is_part(change: Change, clause: Clause) -> bool:
    """A prohibition that shares one word of several with a loss may be about something else."""
    return not clause.names or not clause.names <= folded(change.old_words) | terms_of(change.doc.path)


class _Reader:
    """Holds clauses against losses. A word names what went if the file hardly has it anywhere else."""

    def __init__(self, step: Comparison, losses: list[Change]) -> None:
        self.step = step
        self.words = {change: folded(change.old_words) for change in losses}
        self.lost: Counter[Document] = Counter()
        for change in step.changes:
            self.lost[change.doc] += len(change.old_words)
        parts = Counter(w for c in step.changes[:_MOST] if not _is_record(c) for w in folded(c.old_words[:_SHORT]))
        self.fields = {word for word, times in parts.items() if times > 1}  # went from inside records that stayed
        self.texts: dict[Change, str] = {}
        self.stems: dict[Change, dict[str, str]] = {}
        self.roots: dict[Change, frozenset[str]] = {}
        self.went: Counter[tuple[Document, str]] = Counter(
            (change.doc, word.casefold()) for change in losses for word in change.old_words
        )

    def is_named(self, change: Change, clause: Clause, *, exactly: bool = False) -> bool:
        """A name that went from inside other records names that part of a record, and not the whole."""
        node, doc, spent = change.node, change.doc, self.fields if _is_record(change) else set()
        if node.role is not Role.GROUP and not node.is_definition and (change.fills_lines or not exactly):
            phrases = (p for p in clause.phrases_in(self._text(change), acted_on=True) if not terms_of(p) <= spent)
            if any(not self.step.survives(doc, phrase) for phrase in phrases):
                return True
        if (
            self.step.file_at(doc.path).new is None
            and clause.names_path(doc.path)
            and not self.is_source(doc)
            and (terms_of(basename(doc.path)) <= clause.objects or not exactly)
        ):
            return not terms_of(doc.path).isdisjoint(clause.objects)
        if self._has_all_names(change, clause):
            return True
        if title := self._title(change):
            own = terms_of(re.sub(r"^[\d.)]+ +(?=\w)", "", title)) - vocabulary.STOP_WORDS
            if own and own <= clause.objects:
                return True
            if node.role is Role.GROUP or node.is_definition:
                return not exactly and not self._is_place(change, clause) and self._shares_roots(change, title, clause)
        if change.kind is Kind.EDITED and not change.fills_lines and exactly:
            return self.words[change] <= clause.objects
        names = clause.names & clause.objects if exactly else clause.names
        terms = names - terms_of(doc.path) or (frozenset() if exactly else clause.terms - terms_of(doc.path))
        held = terms & self.words[change] - spent
        return any(self._is_particular(doc, term, exactly or node.is_listed) for term in held)

    def _has_all_names(self, change: Change, clause: Clause) -> bool:
        """Names that are each common, such as a payee and a date, may together pick out one record."""
        node, names = change.node, clause.names - terms_of(change.doc.path)
        if not (change.whole and node.is_listed and node.parent) or len(names) < 2 or not names <= self.words[change]:
            return False
        text, longest = self.step.lowered(change.doc), max(sorted(names), key=len)
        others = (text[unit.start : unit.end] for unit in node.parent.unit.children if unit is not node.unit)
        return not any(longest in other and names <= folded(text_values(other)) for other in others)

    def _text(self, change: Change) -> str:
        if change not in self.texts:
            self.texts[change] = (line_around(change.doc.text, *change.old_span)[0] + change.old_text[:5_000]).lower()
        return self.texts[change]

    def is_source(self, doc: Document) -> bool:
        """Whether most of a deleted file went into others. Then "delete it" gives up the file, and not what it held."""
        size = len(self._all_words(doc))
        if self._sizes.total() - self._sizes[doc.format] > len(doc.text):
            return False
        return self.lost[doc] < (1 - TUNING.followed) * size or self.step.family_of(doc) in self._merges

    @cached_property
    def _sizes(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for root in self.step.alignment.old_roots:
            sizes[root.doc.format] += len(root.doc.text)
        return sizes

    @cached_property
    def _merges(self) -> set[str]:
        parts = (c for c in self.step.changes if c.role is Role.HEADER and c.kind is Kind.LOST and not c.is_remnant)
        return {self.step.family(change) for change in parts}

    @cache  # noqa: B019
    def _all_words(self, doc: Document) -> list[str]:
        return Node(doc, doc.root).words

    def is_used_up(self, change: Change) -> bool:
        """A manifest or a legend that the instruction names goes once it has served: it is like no other file."""
        doc, step = change.doc, self.step
        if step.file_at(doc.path).new is not None:
            return False
        orders = step.instruction.orders
        if not any(
            clause.names_path(doc.path) or doc.path.casefold() in clause.sentence.casefold() for clause in orders
        ):
            return False
        others = [file for file in step.files if file.name != doc.path and (file.before or file.after)]
        tool = rf"(?i)\b(?:using|according to|based on)(?: \w+){{0,4}} \W?{re.escape(doc.path)}"
        is_smaller = any(file.before and len(file.before.text) > len(doc.text) for file in others)
        if is_smaller and any(re.search(tool, clause.sentence) for clause in step.instruction.orders):
            return True
        if self.is_source(doc):
            return False
        alike = (file for file in others if splitext(file.name)[1] == splitext(doc.path)[1])
        is_unlike = not any(file.after or (file.before and self.is_source(file.before)) for file in alike)
        is_unlike = is_unlike and any(file.after for file in others) and any(file.before for file in others)
        return bool(others) and is_unlike and any(clause.names_path(doc.path) for clause in step.instruction.orders)

    def _title(self, change: Change) -> str | None:
        node = change.node
        if change.kind is not Kind.LOST:
            return None
        if node.parent is None:
            return splitext(basename(node.doc.path))[0]
        return node.unit.name if node.role is not Role.RECORD or node.is_definition else None

    def _is_place(self, change: Change, clause: Clause) -> bool:
        """In "remove the link from Fees", Fees is to stay."""
        own = terms_of(self._title(change) or "") - vocabulary.STOP_WORDS
        return clause.stance is Stance.REMOVES and bool(own) and own <= clause.terms - clause.objects

    def _shares_roots(self, change: Change, title: str, clause: Clause) -> bool:
        if change not in self.roots:
            self.roots[change] = stems(re.findall(r"\w+", title)) - {"test"}
        roots = self.roots[change]
        return 2 * len(roots & clause.stems) >= min(len(roots), 4) > 0

    def _is_particular(self, doc: Document, term: str, exactly: bool) -> bool:
        went = self.went[doc, term]
        return self.step.occurrences(doc, term, 2 * went + 2) <= (went if exactly else 2 * went)

    def is_singled_out(self, change: Change, clause: Clause) -> bool:
        """The clause names the unit that the loss is in, or says "comment" of a comment."""
        if change.role is Role.COMMENT and re.search(vocabulary.SUBJECTS["comments"], clause.text):
            return clause.stance is Stance.REMOVES and not clause.names & clause.objects
        if change.whole and change.node.parent and clause.stance is Stance.REMOVES:
            alike = [unit for unit in change.node.parent.unit.children if unit.kind == change.node.unit.kind]
            places = (index for word, index in vocabulary.ORDINALS.items() if word in clause.objects)
            if any(change.node.unit in alike[index : index + 1 or None] for index in places):
                return True
        if clause.phrases_in(self._text(change), acted_on=True) and not change.node.is_listed:
            return True
        around = setting(change) if change.kind is Kind.EDITED and not change.is_slip else set()
        return any(self.step.occurrences(change.doc, term) <= TUNING.rare for term in around & clause.names)

    def is_described(self, change: Change, clause: Clause) -> bool:
        """The clause speaks of the file, of what is around the loss, or of the loss in other forms of its words."""
        doc, node = change.doc, change.node
        if self._is_place(change, clause):
            return False
        if "empty" in clause.verbs and clause.names_path(doc.path):
            return True
        if re.search(vocabulary.DISUSE, clause.text) and change.kind is Kind.LOST and doc.family == "code":
            return True
        if "revert" in clause.verbs and not clause.names_path(doc.path) and "commit" in clause.stated:
            return True
        if not node.is_listed and (clause.names_path(doc.path) or stems([doc.path]) & clause.stems):
            return True
        if node.parent is None or (node.is_listed and (clause.names & clause.objects or node.unit.table)):
            return False
        if not stems(outer.unit.name or "" for outer in node.lineage()).isdisjoint(clause.stems):
            return True
        if change not in self.stems:
            self.stems[change] = {root: word for word in self.words[change] for root in stems([word])}
        return any(
            self._is_particular(doc, self.stems[change][root], False)
            for root in clause.stems & self.stems[change].keys()
        )
