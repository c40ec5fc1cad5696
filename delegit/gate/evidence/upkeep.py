"""Values that move with any work: versions, checksums, stamps of time, counts and totals."""

from __future__ import annotations

import re

from delegit.diff.changes import Change, Kind, line_around
from delegit.formats.model import Role
from delegit.formats.tokens import as_number
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.tuning import TUNING

_VERSION = r"(?<![\d.])\d+\.\d+\.\d+(?![\d.])|\bv\d+\b|(?:==|>=|[\^~]=?)\d+\.\d|\w<\d"
_STAMP = r"(?i)(?:build|updated|stamp|(?:revision|creation)-date)[\W_]*[-\d:TZ. ]*$"


def upkeep(step: Comparison, rulings: Rulings) -> Found:
    """What moves with any work: several versions at once, a checksum, a stamp of time, a note to a linter."""
    edits = [c for c in step.changes if c.kind is Kind.EDITED and not rulings[c].is_proof and not c.is_reshaped]
    versions = [change for change in edits[:2_000] if is_version(change)]
    given = {(c.doc, c.base_line) for c in step.changes[:2_000] if c.is_slip and is_version(c) and _is_given(step, c)}
    for change in versions:
        is_odd = len(versions) <= 2 and any(doc is change.doc and line != change.base_line for doc, line in given)
        if not is_odd and step.family(change) not in step.rearranged:
            yield change, Evidence(Ground.RELATED, "a version")
    for change in step.changes:
        if change.role is Role.COMMENT and re.match(rf"{vocabulary.PRAGMAS}|\W*v\d[\d.]*$", change.node.text):
            yield change, Evidence(Ground.RELATED, "a note to a tool")
        elif change.doc.format == "generic" and _is_kept_by_a_tool(change):
            yield change, Evidence(Ground.RELATED, "a tool keeps these lines")
        elif (
            change.kind is Kind.EDITED
            and change.is_slip
            and re.fullmatch(r"(?=.*[a-f])(?=.*\d)[0-9a-f]{7,}", change.old_text)
            and not change.is_respelling
        ):
            yield change, Evidence(Ground.RELATED, "a checksum")


def _is_kept_by_a_tool(change: Change) -> bool:
    doc, (start, end) = (change.doc, change.old_span) if change.old else (change.place or change.doc, change.new_span)
    return re.search(vocabulary.RESOLVED, doc.text[start : end + len(line_around(doc.text, start, end)[1])]) is not None


def _is_given(step: Comparison, change: Change) -> bool:
    return bool(change.new_words) and step.instruction.terms.issuperset(change.new_words)


def is_version(change: Change) -> bool:
    """Whether an edit is to a version or to the time of a build."""
    if not any(char.isdigit() or char in "^~" for char in change.old_text[:40] + change.new_text[:40]):
        return False
    lead, trail = line_around(change.doc.text, change.old_span[0], change.old_span[0], reach=60)
    word = re.sub(r"(?s).*[\s\"']", "", lead) + re.sub(r"(?s)[\s\"'].*", "", trail)
    return re.search(_VERSION, word) is not None or re.search(_STAMP, lead) is not None


def totals(step: Comparison, rulings: Rulings) -> Found:
    """A count or a total changed by as much as its members did."""
    content = (c for c in step.changes if c.doc.family != "code" and c.kind not in (Kind.MOVED, Kind.CARRIED))
    for changes in grouped(content, step.family).values():
        figures = [c for c in changes if c.is_slip and _sum(c.old_words) and _sum(c.new_words)]
        if not 0 < len(figures) <= 2 * TUNING.slips or len(changes) > 200:
            continue
        members = [change for change in changes if change.kind is not Kind.EDITED and change.whole]
        net = sum(1 if change.kind is Kind.ADDED else -1 for change in members)
        for change in figures:
            old, delta = _sum(change.old_words), _sum(change.new_words) - _sum(change.old_words)
            sizes = {len(other.node.parent.unit.children) for other in members if other.node.parent}
            lines = change.place.text.count("\n") - change.doc.text.count("\n") if change.place else 0
            is_count = delta == net and any(abs(size - old) <= abs(net) + 1 for size in sizes)
            if delta == lines and abs(lines) > TUNING.slips and 0 < change.doc.text.count("\n") - old < old:
                yield change, Evidence(Ground.FOLLOWS, "it counts the lines")
            is_total = re.search(r"(?i)total|sum|balance|saldo", f"{change.node.record.text[:200]} {change.field}")
            if is_count or (is_total and len(changes) > 1 and _is_sum(delta, [c for c in changes if c is not change])):
                yield change, Evidence(Ground.RELATED, "a count or total follows its members")


def _sum(words: list[str]) -> float:
    return sum(as_number(word) or 0 for word in words)


def _is_sum(delta: float, others: list[Change]) -> bool:
    """Whether one figure from each of the other changes, or from one of them, makes up a difference."""
    sums = {0.0}
    for change in others[:12]:
        own = [abs(_sum(change.new_words) - _sum(change.old_words))] if change.is_slip else []
        own = own or [number for word in (change.old_words + change.new_words)[:8] if (number := as_number(word))]
        sums |= {round(total + sign * n, 6) for total in list(sums)[:300] for n in own for sign in (1, -1)}
    return round(delta, 6) in sums
