"""How far a pass was checked, as plain text: verified by the gate, read by a reviewer, or neither."""

from __future__ import annotations

from collections import Counter

from delegit.gate import OpenChange, Report, Review
from delegit.render.text import count

_MOST_KINDS = 3


def assurance(report: Report) -> str:
    """Such as "not verified: 2 rewritten functions". It needs the report's explanations, which history drops."""
    if report.verified:
        return f"verified: {_proven(report)}"
    if report.review and report.reviewed:
        cleared = report.review.cleared
        parts = [open_tally(report.open), f"{count(len(cleared), 'finding')} cleared" * bool(cleared)]
        return f"reviewed by {report.review.by}: {', '.join(filter(None, parts)) or 'nothing to change'}"
    warnings = len(report.findings) - len(report.errors)
    parts = [open_tally(report.open), count(warnings, "warning") * bool(warnings)]
    is_allowed = any(change.reason == "declared" for change in report.explained)
    otherwise = "passed by an allowance" if is_allowed else "it had findings that were allowed or settled"
    return f"not verified: {', '.join(filter(None, parts)) or otherwise}"


def _proven(report: Report) -> str:
    others = [change for change in report.explained if change.reason != "carried"]
    if report.moved:
        rest = "the rest accounted for" if others else "none changed"
        return f"{count(report.moved, report.moved_kind)} moved, {rest}"
    if others or not report.files:
        return "every change is accounted for"
    return "only order, layout or file names changed"


def open_tally(changes: tuple[OpenChange, ...]) -> str:
    kinds = Counter(map(_kind, changes)).most_common()
    shown = kinds if len(kinds) <= _MOST_KINDS else kinds[: _MOST_KINDS - 1]
    rest = len(changes) - sum(number for _, number in shown)
    return ", ".join([*(count(n, kind) for kind, n in shown), *([count(rest, "other change")] if rest else [])])


def _kind(change: OpenChange) -> str:
    if change.before is None and change.after is None:
        return "uncompared file"
    noun = (change.unit or "passage").partition(" ")[0]
    if change.before == change.after and not (change.before or "").endswith("…"):
        return f"moved {noun}"
    return f"{'rewritten' if change.before and change.after else 'new' if change.after else 'shortened'} {noun}"


def by_weight(changes: tuple[OpenChange, ...]) -> list[OpenChange]:
    """Those in which a fact changed come first, then those that took content away."""
    return sorted(changes, key=lambda change: (not change.facts, change.before is None))


def described(change: OpenChange) -> str:
    facts = [fact for fact in change.facts if fact not in change.message]
    return "; ".join([change.message, *facts])


def review_text(review: Review) -> str:
    """What a review cost, and why it is not complete."""
    tokens = review.input_tokens + review.output_tokens
    cost = f"{'about ' * review.estimated}{tokens:,} tokens" if tokens else ""
    return "; ".join(filter(None, (review.shortfall, cost)))


STRICT = "--strict refuses a change that is neither verified nor reviewed."
