"""Word what passed without proof: one entry for each place, with the facts that changed there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from delegit.diff.changes import Change, Kind
from delegit.diff.nodes import clip
from delegit.formats.model import Document, Span
from delegit.formats.tokens import Token
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.report import OpenChange

_RULE = 10  # more places than this that follow one rule are one entry
_FACTS = 8
_LONG_LINE = 2_000  # characters; of a longer line only the part around a change is shown
_WATCHED = {
    "link": r"https?://[^\s)>\]\"'}]+|\\cite\w*\{[^}]*\}",
    "figure": r"(?<![\w.])\d+(?:[.,]\d+)*",
    "negation": r"(?i)\b(?:not|no|never|without|unless|cannot|\w+n['’]t)\b",
    "check": r"\b(?:assert\w*|raise\w*|throw|expect|validate\w*|verify\w*|check\w*|require\w*)\b",
}


def open_changes(step: Comparison, rulings: Rulings, changes: list[Change]) -> tuple[OpenChange, ...]:
    rules = Counter((c.doc.path, rulings[c].why) for c in changes if rulings[c].ground is Ground.RULE)

    def place(change: Change) -> Hashable:
        if rules[rule := (change.doc.path, rulings[change].why)] > _RULE and rulings[change].ground is Ground.RULE:
            return rule
        if change.kind is Kind.CARRIED:
            return change
        if change.kind is Kind.EDITED or change.node.is_bound:
            return (change.after or change.node).record.unit
        return change.site, change.doc.path

    found = [_entry(group, rulings) for group in grouped(changes, place).values()]
    return (*found, *_unread(step))


def _entry(changes: list[Change], rulings: Rulings) -> OpenChange:
    first = changes[0]
    old = [(c.doc, _extent(c.old_span, c, c.old)) for c in changes if c.before and _has(c, c.old)]
    new = [(c.place, _extent(c.new_span, c, c.new)) for c in changes if c.place and c.after and _has(c, c.new)]
    before, after = _lines(old), _lines(new)
    labels = {(change.node.record.label or "") for change in changes[:20]}
    unit = first.node.record.label if len(labels) == 1 else None
    evidence = rulings[first]
    if evidence.ground is Ground.RULE or first.kind is Kind.CARRIED:
        what = evidence.why or "moved"
    elif len(changes) == 1 and first.is_slip:
        what = first.describe()
    elif first.kind is Kind.MOVED and len(changes) == 1:
        what = "moved"
    else:
        went, came = (len(text.splitlines()) for text in (before, after))
        sizes = f"{went} line{'s' * (went != 1)} gone, {came} new" if went and came else ""
        what = sizes or f"{went or came} {'new ' * bool(came)}line{'s' * ((went or came) != 1)}{' gone' * bool(went)}"
    subject = unit or (None if len(labels) == 1 else f"{first.node.record.label or 'the file'} and others")
    return OpenChange(
        f"{subject}: {what}" if subject else what,
        path=first.place.path if first.place else None,
        line=new[0][0].line_of(new[0][1][0]) if new else None,
        base_path=old[0][0].path if old else None,
        base_line=old[0][0].line_of(old[0][1][0]) if old else None,
        unit=unit,
        before=before or None,
        after=after or None,
        facts=tuple(_facts(before, after, first.doc))[:_FACTS] if before and first.kind is not Kind.CARRIED else (),
        patches=tuple(patch for change in changes for patch in change.patches),
    )


def _has(change: Change, run: list[Token]) -> bool:
    """Whether a side has text to show. A line that lost or gained a part stands on both sides."""
    return bool(run) or change.kind in (Kind.MOVED, Kind.CARRIED) or not (change.fills_lines or change.is_remnant)


def _extent(span: Span, change: Change, run: list[Token]) -> Span:
    return (run[0].start, run[-1].end) if run and not change.whole else span


def _lines(spans: Iterable[tuple[Document, Span]]) -> str:
    """The whole lines that some spans touch, each once."""
    found: list[str] = []
    last: tuple[Document | None, int] = None, 0
    for doc, (start, end) in sorted(spans, key=lambda item: (item[0].path, item[1])):
        floor = max(0, start - _LONG_LINE)
        start = doc.text.rfind("\n", floor, start) + 1 or floor
        end = stop if (stop := doc.text.find("\n", max(start, end - 1), end + _LONG_LINE)) >= 0 else end + _LONG_LINE
        start = max(start, last[1] + 1) if last[0] is doc else start
        if start < end:
            found.append(doc.text[start:end])
            last = doc, end
    return "\n".join(found)


def _facts(before: str, after: str, doc: Document) -> Iterator[str]:
    for name, pattern in _WATCHED.items():
        if name == "check" and doc.family != "code":
            continue
        was, now = (Counter(re.findall(pattern, text[:100_000])) for text in (before, after))
        went, came = list(was - now), list(now - was)
        if name == "link":
            before, after = (re.sub(pattern, "", text[:100_000]) for text in (before, after))
        if went and len(went) == len(came):
            yield from (f"{clip(a, 60)} → {clip(b, 60)}" for a, b in zip(went, came, strict=True))
        elif went or (came and name == "negation"):
            yield from (f"{name} {clip(value, 60)} gone" for value in went)
            yield from (f"{name} {clip(value, 60)} new" for value in came)


def _unread(step: Comparison) -> Iterator[OpenChange]:
    for file in step.files:
        if file.examined != "read" and not file.same_bytes:
            yield OpenChange(f"not compared: {file.note}", path=file.path, base_path=file.base_path)
        elif file.old and file.new and file.old.mode != file.new.mode:
            yield OpenChange("its mode changed", path=file.path, base_path=file.base_path)
