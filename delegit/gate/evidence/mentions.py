"""The instruction as anchors: the names and values that it shares with an edit or an addition."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice

from delegit.diff.changes import Change, Kind, line_around
from delegit.diff.nodes import Node
from delegit.formats.model import Document, Role
from delegit.formats.tokens import is_word, loose, text_values
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.instruction import Clause, Instruction, parse, parts_of, stems, terms_of
from delegit.tuning import TUNING

_SHORT = 12  # words: a longer hunk is not looked for in the instruction
_NAMES = r"(?<![\w`])`?\w+`?(?: ?/ ?`?\w+`?){0,9}"
_RECORD = 600  # characters of a record that can name it


def folded(words: Iterable[str]) -> set[str]:
    return {word.casefold() for word in loose(words)}


def essence(change: Change) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What gave way to what, less the parts of a name that stayed: `get_clients` to `get_users` is clients to users."""
    old, new = ([token.value for token in run[: _SHORT + 1]] for run in (change.old, change.new))
    if len(old) == 1 == len(new) and not (old[0][0].isdigit() and old[0][-1].isdigit()):
        a, b = parts_of(old[0]), parts_of(new[0])
        if a != b and not set(a).isdisjoint(b):
            return tuple(part for part in a if part not in b), tuple(part for part in b if part not in a)
    return tuple(old), tuple(new)


def names_field(clause: Clause, name: str, *, exactly: bool = False) -> bool:
    terms, roots = terms_of(name), stems([name])
    is_exact = bool(terms) and terms <= (
        clause.objects if exactly else clause.terms | clause.stated & {name.casefold()}
    )
    return is_exact or (not exactly and bool(roots) and 2 * len(roots & clause.stems) >= len(roots))


def setting(change: Change) -> set[str]:
    """The words by which a person would point at the place of a change: those of its line, record and keys."""
    node = change.node
    text = node.doc.content
    words = " ".join(line_around(text, *change.old_span)) if change.before else ""
    for record in (outer for outer in node.lineage() if outer.role is Role.RECORD and node.doc.family != "code"):
        words += " " + text[record.unit.start : min(record.unit.end, record.unit.start + 4 * _RECORD)]
    if node.doc.format == "xml" and node.parent and node.parent.parent:
        words += " " + node.parent.text[:_RECORD]
    names = (outer.unit.name or "" for outer in node.lineage())
    return set(terms_of(" ".join((words, *names)).replace("\0", "")))


def _small_edits(step: Comparison, rulings: Rulings) -> list[Change]:
    edits = (c for c in step.changes if c.kind is Kind.EDITED and not (c.fills_lines or c.is_reshaped))
    return [c for c in edits if not rulings[c].is_proof and (c.old_words or c.new_words or c.flips_logic)]


def dictated(step: Comparison, rulings: Rulings) -> Found:
    """An edit is dictated if a sentence gives its new value, and its old value or its place."""
    orders = [clause for clause in step.instruction.orders if not clause.verbs & vocabulary.ADDING]
    groups = grouped(_small_edits(step, rulings), essence)
    usual = Counter({old: len(members) for (old, _), members in sorted(groups.items(), key=lambda item: len(item[1]))})
    for (old, new), members in groups.items():
        if old and len(members) == 1 < usual[old] and not old[0][0].isdigit():
            continue
        went, came = (folded(filter(is_word, side)) for side in (old, new))
        is_short = went and came and len(new) <= _SHORT
        stating = [c for c in orders if came <= c.stated and not came.isdisjoint(c.terms)] if is_short else []
        if len(members) == 1 and not stating and (meant := _other_figure(step, members[0], went, came)):
            yield members[0], Evidence(Ground.EXCEPTION, f"the instruction says {meant}")
        for change in members if stating and len(members) < 10_000 else ():
            named = {clause: _named_places(step, change, clause, came) for clause in stating}
            here = setting(change) if any(named.values()) else set()
            placed = [clause for clause, names in named.items() if names <= here]
            if not placed and all(names.isdisjoint(here) for names in named.values()):
                yield change, Evidence(Ground.EXCEPTION, "the instruction gives this value for another place")
            elif any(_dictates(step, change, clause, went, came, is_alone=len(members) == 1) for clause in placed):
                yield change, Evidence(Ground.DICTATED, "the instruction gives this value")
        if stating and len(members) > 1 and members[0].column and len(groups) < 100:
            odd = [c for (was, now), others in groups.items() if was == old and now != new for c in others]
            if len(odd) == 1 and odd[0].column and not folded(odd[0].new_words) <= step.instruction.terms:
                yield odd[0], Evidence(Ground.EXCEPTION, f"elsewhere it became {' '.join(new)}")


def mapped(step: Comparison, rulings: Rulings) -> Found:
    """Names that an order pairs with an arrow, singly or in lists: `a`/`b` → `left`/`right`."""
    pairs = set()
    for clause in step.instruction.orders:
        for sides in re.findall(rf"({_NAMES}) (?:→|->|=>) ({_NAMES})", clause.text):
            old, new = (re.findall(r"\w+", side) for side in sides)
            pairs |= set(zip(old, new, strict=True)) if len(old) == len(new) else set()
    for change in _small_edits(step, rulings) if pairs else ():
        if (change.old_text, change.new_text) in pairs and not change.old_text[0].isdigit():
            yield change, Evidence(Ground.DICTATED, "the instruction gives this value")


def _other_figure(step: Comparison, change: Change, went: set[str], came: set[str]) -> str | None:
    """The figure that an order gives in place of the old one, where the step wrote it nowhere."""
    if len(went) != 1 or len(came) != 1 or not all(word[0].isdigit() for word in went | came):
        return None
    for clause in step.instruction.orders:
        figures = [term for term in loose(text_values(clause.text)) if term[0].isdigit()]
        if (
            len(figures) == 2
            and figures[0] in went
            and re.search(r"(?:\bto|[=>→]) ?\W?\d", clause.text)
            and len(figures[1]) == len(min(came))
            and not step.survives(change.doc, figures[1])
        ):
            return figures[1]
    return None


def edits(step: Comparison, rulings: Rulings) -> Found:
    spent = _spent(step, rulings)
    given = list(islice((c for c in step.changes if rulings[c].ground is Ground.DICTATED and c.new), _SHORT))
    for change in given:
        spent |= setting(change) | folded(change.old_words + change.new_words) | terms_of(change.field or "")
    removed = (c for c in step.changes if rulings[c].ground is Ground.DICTATED and c.whole and c.node.is_listed)
    spent |= {word for change in islice(removed, _SHORT) for word in folded(change.old_words) if word[0].isdigit()}
    anchors = _Anchors(step, spent, given)
    for change in _small_edits(step, rulings):
        if rulings[change].ground is not Ground.RULE and (evidence := anchors.of(change)):
            yield change, evidence


def _spent(step: Comparison, rulings: Rulings) -> set[str]:
    """The words that regular work accounts for, and the names of the files."""
    regular = islice((c for c in step.changes if rulings[c].ground in (Ground.RULE, Ground.ASKED_RULE)), 500)
    words = {word for change in regular for word in folded(change.old_words[:_SHORT] + change.new_words[:_SHORT])}
    paths = (file.name for file in step.files if file.base_path != file.path or file.name in step.instruction.text)
    return words | {term for path in paths for term in terms_of(path)}


def _dictates(
    step: Comparison, change: Change, clause: Clause, went: set[str], came: set[str], *, is_alone: bool
) -> bool:
    """A name may be replaced wherever it stands. A figure is dictated for one place only."""
    if change.flips_sign:
        return False
    if went <= clause.stated and not any(word[0].isdigit() for word in went):
        is_one_order = not went.isdisjoint(clause.terms) or clause.sentence.count(",") < 2 or not is_alone
        return is_one_order and not went <= vocabulary.STOP_WORDS - clause.names
    anchors = (clause.stated - vocabulary.STOP_WORDS - came - went) & (setting(change) | terms_of(change.field or ""))
    return is_alone and (went <= clause.stated or any(_is_telling(step, change.doc, term) for term in anchors))


def _named_places(step: Comparison, change: Change, clause: Clause, came: set[str]) -> set[str]:
    """The names by which a sentence picks a record or definition. One that has only some of them is not proven."""
    if not change.is_slip or not change.is_fact or len(step.changes) > TUNING.slips:
        return set()
    doc, sentence = change.doc, [other for other in step.instruction.orders if other.sentence is clause.sentence]
    defined = {unit.name.casefold() for unit in doc.root.walk() if unit.name} if doc.family == "code" else set()
    names = {name for other in sentence for name in other.names | other.terms & defined}
    names -= came | folded(change.old_words) | terms_of(doc.path)
    return {name for name in names if name in defined or 0 < step.occurrences(doc, name) <= TUNING.rare}


class _Anchors:
    """The words of an instruction that no other change has used up."""

    def __init__(self, step: Comparison, spent: set[str], given: list[Change]) -> None:
        self.step = step
        self.given = Counter(frozenset(folded(c.new_words)) for c in given if re.search(r"\d", c.new_text))
        self.written = {w for c in islice(step.changes, 50) if c.is_insertion for w in folded(c.new_words[:_SHORT])}
        self.edits = Counter(change.field for change in step.changes if change.kind is Kind.EDITED and change.old)
        self.terms = step.instruction.terms - spent
        self.names = {name for clause in step.instruction.orders for name in clause.names} - spent
        added = islice((change for change in step.changes if change.is_insertion and change.fills_lines), 50)
        self.names -= {word.casefold() for change in added for word in change.new_words[:200]}
        self.names |= {name for clause in parse(step.intent.claim).orders for name in clause.names}
        self.roots = stems(self.terms) | step.instruction.stems - stems(spent)

    def of(self, change: Change) -> Evidence | None:
        """A word that the edit writes, or a rare name on its line, mentions it. A rare word there only hints at it."""
        doc = change.doc
        went, came = folded(change.old_words), folded(change.new_words)
        if own := [
            term for term in (came - went) & self.terms if term in self.names or _is_telling(self.step, doc, term)
        ]:
            return Evidence(Ground.MENTIONED, f"the instruction mentions {min(own)}")
        lead, trail = line_around(doc.content, *change.old_span, reach=80)
        line = [word for word in text_values(f"{lead} {trail}") if is_word(word)] + change.old_words[:_SHORT]
        line += [change.node.record.unit.name or ""] * (doc.family == "data")
        field = change.column or (change.node.unit.name if change.node.unit.kind == "key" else None)
        is_sorted_by = self.step.family(change) in self.step.rearranged and self.edits[field] <= TUNING.slips
        by_place = Ground.HINTED if is_sorted_by else Ground.MENTIONED
        if field and change.doc.family == "data" and (terms := terms_of(field)) and terms <= self.terms:
            return Evidence(by_place, f"the instruction mentions {field}")
        for outer in list(change.node.lineage())[1:] if doc.family == "data" else ():
            if outer.unit.kind == "key" and (roots := stems([outer.unit.name or ""])) and roots <= self.roots:
                return Evidence(by_place, f"the instruction mentions {outer.unit.name}")
        if came and self.given[frozenset(came)] > 1:
            return Evidence(Ground.MENTIONED, "the instruction gives this value for places like it")
        for word in line:
            if word.casefold() in self.names and _is_telling(self.step, doc, word.casefold()):
                return Evidence(
                    Ground.MENTIONED if change.new_words else Ground.HINTED, f"the instruction mentions {word}"
                )
        if stated := [term for term in went - came if term in self.terms and not self._is_stock(doc, term)]:
            return Evidence(Ground.HINTED, f"the instruction speaks of {min(stated)}")
        for word in [*line, field or ""]:
            roots = stems([word])
            is_named = word.casefold() in self.terms or (bool(roots) and 2 * len(roots & self.roots) > len(roots))
            is_named = is_named and not (change.is_fact and change.old and word.casefold() in self.written)
            if is_named and (word == field or _is_telling(self.step, doc, word.casefold())):
                return Evidence(Ground.HINTED, f"the instruction speaks of {word}")
        return None

    def _is_stock(self, doc: Document, term: str) -> bool:
        """A figure that stands all over a file, as a year does, points at no place in it."""
        return len(term) < 2 or (term.isdigit() and self.step.occurrences(doc, term) > TUNING.missed)


def _is_telling(step: Comparison, doc: Document, term: str) -> bool:
    return len(term) > 1 and step.occurrences(doc, term) <= TUNING.rare


def additions(step: Comparison, rulings: Rulings) -> Found:
    """New text that the instruction spells out, or that holds a word of the instruction which the file lacked."""
    instruction = step.instruction
    spelt = cache(lambda: [" {} ".format(" ".join(text_values(c.text)).casefold()) for c in instruction.orders])
    spent = _spent(step, rulings)
    names = {
        n for clause in instruction.orders for n in (clause.terms if clause.verbs & vocabulary.ADDING else clause.names)
    }
    for change in step.changes:
        if not change.is_insertion or rulings[change].is_proof or change.after is None or change.is_reshaped:
            continue
        path = change.after.doc.path
        base, own = step.file_at(path).before or step.sources.get(path), folded(change.new_words) & instruction.terms
        text = f" {' '.join(token.value for token in change.new[: _SHORT + 1]).casefold()} "
        is_exact = 2 < len(change.new) <= _SHORT and change.fills_lines and change.doc.family == "prose"
        if own and is_exact and any(text in clause for clause in spelt()):
            yield change, Evidence(Ground.DICTATED, "the instruction gives this text")
        elif base is None and change.node.parent is None and any(c.names_path(path) for c in instruction.orders):
            yield change, Evidence(Ground.MENTIONED, "the instruction names the file")
        elif term := next((t for t in sorted(own & names - spent) if base is None or _is_telling(step, base, t)), None):
            yield change, Evidence(Ground.MENTIONED, f"the instruction mentions {term}")
        elif change.role is Role.COMMENT and instruction.asks_for("comments", ""):
            yield change, Evidence(Ground.MENTIONED, "the instruction mentions comments")
        elif term := next((t for t in sorted(own) if base is None or _is_telling(step, base, t)), None):
            yield change, Evidence(Ground.HINTED, f"the instruction speaks of {term}")


def told_apart(instruction: Instruction) -> Callable[[Node, Node], bool] | None:
    """An entry that was to be added is no edit of an old one, however alike; nor is one that was to be removed."""
    adding, removing = (
        {name for clause in instruction.using(verbs) for name in clause.names & clause.objects or clause.objects}
        for verbs in (vocabulary.ADDING, vocabulary.REMOVING)
    )

    added = {term for clause in instruction.using(vocabulary.ADDING) for term in clause.objects}

    is_renaming = bool(instruction.using(frozenset(("rename",))))

    @cache
    def lacks(doc: Document, name: str) -> bool:
        return name not in doc.content.casefold()

    @cache
    def words(node: Node) -> set[str]:
        return folded(text_values(node.unit.name or "") if node.role is Role.GROUP else node.words)

    def is_apart(old: Node, new: Node) -> bool:
        homes = [
            (outer.unit.name or "") for outer in new.lineage() if outer.is_definition or outer.unit.kind == "section"
        ]
        if any(lacks(old.doc, term) for home in homes[old.is_definition :] for term in terms_of(home) & added):
            return not is_renaming
        if new.is_definition and old.unit.name != new.unit.name:
            return (new.unit.name or "").casefold() in added and not is_renaming
        if old.is_bound or new.doc.family == "code" or (new.role is Role.GROUP and new.unit.kind != "section"):
            return False
        was, now = words(old), words(new)
        is_new = any(lacks(old.doc, name) for name in adding & now - was) and not was <= now
        is_gone = any(lacks(new.doc, name) for name in removing & was - now) and not now <= was
        return is_new or is_gone

    return is_apart if (added or removing) and len(instruction.orders) < 30 else None
