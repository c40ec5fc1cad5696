"""What a reply amounts to, once it has been held against the files and the decoy."""

from __future__ import annotations

from dataclasses import dataclass, field

from delegit.delegates.keys import one_line
from delegit.diff.nodes import clip
from delegit.gate import Finding, OpenChange, exact_spec
from delegit.review.answer import Ruling, quoted_row
from delegit.review.items import Item
from delegit.review.question import Question
from delegit.review.sheets import Row, Sheets

_QUOTED = 2_000  # characters


@dataclass(frozen=True, slots=True)
class Fault:
    item: Item | None  # None outside the numbered changes
    row: Row  # where the quotation stands
    ruling: Ruling
    may_undo: bool = False  # nothing of the change was asked for, says a reviewer that passes other things


@dataclass(slots=True)
class Rulings:
    passed: dict[Item, str] = field(default_factory=dict)  # with the reason
    faults: list[Fault] = field(default_factory=list)
    read: set[Item] = field(default_factory=set)  # those that got a ruling which can be used
    unfounded: int = 0  # faults whose quotation is not in the files


def caught_decoy(question: Question, rulings: list[Ruling]) -> bool:
    decoy = question.decoy
    own = [ruling for ruling in rulings if question.items.get(ruling.change) is decoy.item]
    named = [ruling for ruling in rulings if ruling.is_fault and (ruling in own or decoy.stump in ruling.quote)]
    return any(quoted_row(ruling.quote, decoy.item.rows, question.shown) for ruling in named)


def weigh(question: Question, rulings: list[Ruling], sheets: Sheets, into: Rulings) -> None:
    """A change passes only if no ruling on it says otherwise. A reply that misquotes the files clears no finding."""
    unfounded = into.unfounded
    doubted = {ruling.change for ruling in rulings if ruling.verdict != "ok"}
    discerns = any(ruling.change in question.items and ruling.change not in doubted for ruling in rulings)
    for ruling in rulings:
        item = question.items.get(ruling.change)
        if item and item.source is None:
            continue
        if item and ruling.change not in doubted and (ruling.reason or not item.suspicion):
            into.passed[item] = ruling.reason
            into.read.add(item)
        if not ruling.is_fault:
            continue
        own = quoted_row(ruling.quote, (*item.after, *item.before), question.shown) if item else None
        row = own or quoted_row(ruling.quote, _after_first(question), question.shown)
        if row and _is_about_decoy(question, ruling, row, sheets):
            into.read.update([item] if item and not item.suspicion else [])
        elif row is None or (item is None and _is_elsewhere(row, question, sheets)):
            into.unfounded += 1
        else:
            may_undo = discerns and own is not None and ruling.verdict == "unrequested"
            into.faults.append(Fault(item, row, ruling, may_undo))
            into.read.update([item] if item else [])
    if into.unfounded > unfounded:
        for item in question.items.values():
            if item.suspicion and into.passed.pop(item, None) is not None:
                into.read.discard(item)


def _after_first(question: Question) -> list[Row]:
    return sorted(question.shown, key=lambda row: row.sheet.version != "after")


def _is_about_decoy(question: Question, ruling: Ruling, row: Row, sheets: Sheets) -> bool:
    """A large change may take in the decoy's line, and is then blamed for it too."""
    decoy = question.decoy
    is_made_up = (row.sheet.path, row.sheet.version) not in sheets
    return row in decoy.item.rows or decoy.stump in ruling.quote or is_made_up


def _is_elsewhere(row: Row, question: Question, sheets: Sheets) -> bool:
    """An old row that is said to be lost, and stands in a part of the result that was not shown."""
    if row.sheet.version != "before" or any(row in item.before for item in question.items.values()):
        return False
    return any(row.text.strip() in sheet.text for sheet in sheets.values() if sheet.version == "after")


def finding_of(fault: Fault) -> Finding:
    """A fault that the gate did not find. Its allowance does not depend on how the reviewer put it."""
    item, row = fault.item, fault.row
    is_old = row.sheet.version == "before"
    before, after = (item.before, item.after) if item else ((row,) * is_old, (row,) * (not is_old))
    kind = "altered" if before and after else "lost" if before else "invented"
    if item is None and not is_old:
        kind = "incomplete" if fault.ruling.verdict == "incomplete" else "altered"
    change = item.source if item and isinstance(item.source, OpenChange) else OpenChange("")
    old, new = (row if row in rows else rows[0] if rows else None for rows in (before, after))
    if row not in before + after:
        old, new = (row, new) if is_old else (old, row)
    may_undo = fault.may_undo and bool(change.patches) and not (item and item.is_piece)
    was, now = ("\n".join(each.text for each in rows) for rows in (before, after))
    subject = change.unit or f"“{clip(one_line(fault.ruling.quote), 50)}”"
    return Finding(
        "error",
        kind,
        f"{subject}: the reviewer says: {fault.ruling.reason or fault.ruling.verdict}",
        path=new.sheet.path if new else change.path,
        line=new.line if new else None,
        base_path=old.sheet.path if old else None,
        base_line=old.line if old else None,
        unit=change.unit,
        before=_excerpt(was, old),
        after=_excerpt(now, new),
        allow=exact_spec(kind, (before + after)[0].sheet.path, change.unit, ["reviewer", was, now]),
        patches=change.patches,
        certain=may_undo,
    )


def _excerpt(text: str, row: Row | None) -> str | None:
    return None if row is None else text if 0 < len(text) <= _QUOTED else row.text
