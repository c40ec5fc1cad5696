"""The clues that tell an accident from work. `tuning.json` has the points of each, and docs/gate.md says what it is."""

from __future__ import annotations

import re
from collections.abc import Callable

from delegit.formats.model import Role
from delegit.gate import vocabulary
from delegit.gate.evidence import conversions
from delegit.gate.evidence.places import Form, is_logic
from delegit.gate.evidence.suspects import Suspect
from delegit.gate.evidence.upkeep import is_version
from delegit.gate.grounds import Ground
from delegit.tuning import TUNING

_SETTINGS = ("yaml", "toml", "ini")
_NAMED = (Ground.MENTIONED, Ground.DICTATED, Ground.ASKED_RULE)
_LOSSES = (Form.DELETION, Form.CUT)
_CONSERVING = vocabulary.ARRANGING | vocabulary.FORMATTING


def _is_fact(s: Suspect) -> bool:
    return s.place.form is Form.FACT


def is_traded(s: Suspect) -> bool:
    is_within = len(s.changes) > 1 and not (s.old or s.new) and all(c.old_words and c.new_words for c in s.changes)
    return is_within or (*s.new, None, *s.old) in s.scene.swaps


def _is_one_digit(s: Suspect) -> bool:
    return len(s.old) == 1 and s.old[0][0].isdigit() and s.is_near_miss and len(s.old[0]) == len(s.new[0])


def _is_extension(s: Suspect) -> bool:
    short, long = sorted(("".join(s.old), "".join(s.new)), key=len)
    return bool(short) and short in long and not long.replace(".", "").isdigit()


def _has_named_work(s: Suspect) -> bool:
    own = sum(s.survey.rulings[change].ground is Ground.MENTIONED for change in s.changes)
    return sum(s.survey.grounds[ground] for ground in _NAMED) > own


def _has_other_work(s: Suspect) -> bool:
    """Lines that only went, with nothing to explain it, are no work."""
    bare = (p for p in s.scene.places if p.is_deletion and p.unexplained and p.changes[0] not in s.changes)
    return len(s.scene.changes) > len(s.changes) + sum(len(place.changes) for place in bare)


def _is_all_else_proven(s: Suspect) -> bool:
    has_work = len(s.survey.step.changes) > len(s.changes) or s.scene.is_mechanical
    return has_work and s.place.is_loose and s.survey.unproven == len(s.changes)


def _is_all_else_named(s: Suspect) -> bool:
    """The step did named or mechanical work in one file, and all that is loose is of this one's form."""
    is_alike = s.survey.loose_forms == {s.place.form} and s.place.form not in (Form.ADDITION, Form.INSERTION)
    return is_alike and s.place.is_loose and s.survey.edited == 1 and (_has_named_work(s) or s.scene.is_mechanical)


def _is_all_the_work(s: Suspect) -> bool:
    """The step did nothing but a few edits like it, and was asked for no less."""
    step = s.survey.step
    if len(step.changes) > TUNING.slips or s.scene.is_mechanical or s.place.form is Form.DELETION:
        return False
    forms = {place.form for scene in s.survey.scenes for place in scene.places}
    return len(forms) == 1 and s.survey.unproven == len(step.changes) and not step.instruction.using(_CONSERVING)


def is_record_named(s: Suspect) -> bool:
    names = " ".join(node.unit.name or "" for node in list(s.first.node.lineage())[:2])
    return any(map(s.survey.is_told, re.findall(r"[^\W_]+", names.casefold())))


def _is_cut_value(s: Suspect) -> bool:
    return s.first.is_reshaped and any(conversions.is_cut(change, s.scene.results) for change in s.changes)


def _is_at_edge(s: Suspect) -> bool:
    text, (start, end) = s.first.doc.text, s.first.old_span
    return s.first.before is not None and min(start, len(text) - end) < 40


CLUES: dict[str, Callable[[Suspect], object]] = {
    # What changed
    "fact": _is_fact,
    "figure": lambda s: _is_fact(s) and any(word[0].isdigit() for word in s.old + s.new),
    "flip": lambda s: any(change.flips_logic for change in s.changes),
    "deletion": lambda s: s.place.form is Form.DELETION,
    "insertion": lambda s: s.place.form is Form.INSERTION,
    "move": lambda s: s.place.form is Form.MOVE,
    "new file": lambda s: s.first.before is None and s.first.node.parent is None,
    "writing": lambda s: len(s.new) > 1,
    "name": lambda s: not is_logic(s.first) and any(word.istitle() for word in s.place.old + s.place.new),
    "version": lambda s: any(map(is_version, s.changes)) and not (s.place.unexplained and s.is_near_miss),
    "extension": _is_extension,
    "shuffled": lambda s: not (s.old or s.new) and s.place.form is not Form.MARKS,
    "part": lambda s: s.is_part,
    # What speaks for it
    "loose": lambda s: s.place.is_loose,
    "unexplained": lambda s: s.place.unexplained,
    "unexplained fact": lambda s: _is_fact(s) and s.place.unexplained,
    "itself named": lambda s: s.place.form in _LOSSES and any(map(s.survey.is_told, s.old[:1])),
    "value given": lambda s: _is_fact(s) and s.new and all(map(s.survey.is_told, s.new)),
    "key named": lambda s: any(map(s.survey.is_told, s.beside[0][-1:] + s.beside[1][:1])),
    "line named": lambda s: 2 * sum(map(s.survey.is_told, line := s.beside[0] + s.beside[1])) >= len(line) > 0,
    "record named": is_record_named,
    # Where it is
    "prose": lambda s: s.first.doc.family == "prose",
    "settings": lambda s: s.first.doc.format in _SETTINGS and not s.first.node.record.is_listed,
    "test": lambda s: re.search(r"(?i)test|spec", s.first.doc.path),
    "comment": lambda s: s.first.role is Role.COMMENT,
    "header": lambda s: s.first.role is Role.HEADER,
    "fact in data": lambda s: _is_fact(s) and s.first.doc.family == "data",
    "field": lambda s: s.first.node.is_bound or s.first.column,
    "label": lambda s: not s.beside[0] and s.place.form not in (Form.DELETION, Form.ADDITION),
    "edge": _is_at_edge,
    # The rest of the step
    "many files": lambda s: s.survey.edited > TUNING.slips,
    "other loose": lambda s: s.survey.loose > 1,
    "much loose": lambda s: s.survey.loose > 5,
    "named work": _has_named_work,
    "conserving": lambda s: s.survey.step.instruction.using(_CONSERVING) and not s.scene.is_mechanical,
    "small step": lambda s: s.place.form is Form.DELETION and len(s.survey.step.changes) <= TUNING.slips,
    "all else proven": _is_all_else_proven,
    "all else named": _is_all_else_named,
    "other work": _has_other_work,
    "sole fact": lambda s: _is_fact(s) and _has_other_work(s) and s.scene.forms[Form.FACT] == 1,
    "all the work": _is_all_the_work,
    "dictated work": lambda s: s.scene.grounds[Ground.DICTATED] + s.scene.grounds[Ground.ASKED_RULE],
    "file named": lambda s: s.scene.is_named,
    "mechanical": lambda s: s.scene.is_mechanical,
    "dense": lambda s: s.scene.density >= 0.1,
    "apart": lambda s: s.distance > 2,
    "far apart": lambda s: s.place.form in (Form.FACT, Form.WORD) and s.distance >= 10,
    "rewrites": lambda s: any(place.form is Form.REWRITE for place in s.scene.places),
    # Its like
    "repeated": lambda s: any(map(s.scene.recurs, s.changes)),
    "same form": lambda s: s.scene.forms[s.place.form] + s.is_part > 1,
    "same residue": lambda s: s.scene.residues[s.sort, s.place.form] > 1,
    "much residue": lambda s: s.scene.residues[s.sort] > 2,
    "only residue": lambda s: s.residue and s.scene.residues[s.sort] == 1,
    "residue": lambda s: s.place.is_loose and len(s.residue) > 1,
    "all residue": lambda s: s.scene.is_mechanical and 4 * len(s.residue) >= 3 * len(s.old + s.new) > 0,
    "all lost": lambda s: s.place.form in _LOSSES and s.old and s.lost == s.old,
    "extinct": lambda s: s.place.form in _LOSSES and s.is_absent(s.lost, from_base=False),
    "novel": lambda s: s.scene.is_mechanical and s.is_absent(s.made, from_base=True),
    "one digit": _is_one_digit,
    "unmapped": lambda s: not s.scene.unmapped.isdisjoint(s.changes),
    "traded": is_traded,
    "wrong value": lambda s: s.first.is_reshaped and any(map(conversions.is_wrong_value, s.changes)),
    "cut value": _is_cut_value,
    "cut lines": lambda s: s.place.form is Form.DELETION and _is_cut_value(s),
    "peers": lambda s: any(peers for peers, _ in s.peers[:1]),
    "peer changed": lambda s: any(changed for _, changed in s.peers[:1]),
    "peers changed": lambda s: any(2 * changed >= peers > 0 for peers, changed in s.peers),
}
"""The cheap ones come first, so that most suspects are cleared before the others are looked for."""


def is_stray(suspect: Suspect) -> bool:
    """Whether its points reach the limit."""
    most = sum(points for points in TUNING.points.values() if points > 0)
    for name, clue in CLUES.items():
        points = TUNING.points[name]
        most += (points if clue(suspect) else 0) - max(0, points)
        if most < TUNING.stray:
            return False
    return True
