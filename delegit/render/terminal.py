"""A report as lines for a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from delegit.gate import Finding, OpenChange, Report
from delegit.render.assurance import STRICT, assurance, by_weight, described, review_text
from delegit.render.text import bold, clip, count, dim, green, percent, quoted, red, safe, yellow

MOST_FINDINGS = 12
_MOST_ALLOWS = 6
_MOST_OPEN = 5
_MOST_WITH_FACTS = 20
_OPEN_WIDTH = 240
_TITLE_WIDTH = 60
_TITLE_COLUMN = 34
_PLACE_WIDTH = 32


def headline(title: str, report: Report | None, passed: bool) -> str:
    mark, title = green("✓") if passed else red("✗"), clip(title, _TITLE_WIDTH)
    if report is None:
        return f"{mark} {bold(title)}"
    if not report.errors and (passed or not report.passed):
        style = green if report.verified or report.reviewed else yellow
        return f"{mark} {bold(title.ljust(_TITLE_COLUMN))}  {style(safe(assurance(report)))}"
    scores = scores_clause(report)
    return f"{mark} {bold(title.ljust(_TITLE_WIDTH))}  {dim(scores)}" if scores else f"{mark} {bold(title)}"


def scores_clause(report: Report) -> str:
    if not _compared(report) or _unchecked(report):
        return ""
    return f"structural {percent(report.structural)}  textual {percent(report.textual)}"


def _compared(report: Report) -> int:
    return sum(file.examined == "read" for file in report.files)


def _unchecked(report: Report) -> int:
    return sum(file.examined == "unchecked" for file in report.files)


def retention_clause(report: Report) -> str:
    """A score says nothing of the files that were not compared, so it is never shown as if it did."""
    if not (compared := _compared(report)):
        return "no content was compared"
    left_out = len(report.files) - compared
    return f"retention {percent(report.retention)}" + f" in the {count(compared, 'file')} compared" * bool(left_out)


def place(finding: Finding) -> str:
    """Where to look: for a loss the place it had, for all else the place it has."""
    old, new = (finding.base_path, finding.base_line), (finding.path, finding.line)
    path, line = old if finding.base_path and (finding.kind == "lost" or not finding.path) else new
    return _place(path, line)


def open_place(change: OpenChange) -> str:
    is_gone = change.base_path and (change.after is None or not change.path)
    return _place(change.base_path, change.base_line) if is_gone else _place(change.path, change.line)


def _place(path: str | None, line: int | None) -> str:
    return safe(f"{path}:{line}" if line else path or "")


def finding_lines(findings: Sequence[Finding], most: int | None = MOST_FINDINGS) -> list[str]:
    shown = findings if most is None or len(findings) <= most + 1 else findings[:most]
    rows = [(f.kind, place(f), ("" if f.severity == "error" else "warning: ") + f.message) for f in shown]
    lines = [
        f"  {(red if finding.severity == 'error' else yellow)(kind)}  {rest}"
        for finding, (kind, rest) in zip(shown, _columns(rows), strict=True)
    ]
    if len(shown) < len(findings):
        lines.append(dim(f"  … and {len(findings) - len(shown):,} more"))
    return lines


def open_lines(changes: Sequence[OpenChange], most: int | None = _MOST_OPEN) -> list[str]:
    """Changes in which a figure, negation, link or check changed are shown past `most`."""
    ranked = by_weight(tuple(changes))
    with_facts = sum(bool(change.facts) for change in ranked)
    shown = ranked if most is None else ranked[: max(most, min(with_facts, _MOST_WITH_FACTS))]
    rows = [("open", open_place(c), described(c) if most is None else clip(described(c), _OPEN_WIDTH)) for c in shown]
    lines = [f"  {yellow(kind)}  {rest}" for kind, rest in _columns(rows)]
    if shown and (rest := len(ranked) - len(shown)):
        hidden = f", {with_facts - len(shown):,} of them with a changed fact" * (with_facts > len(shown))
        lines.append(dim(f"  … and {rest:,} more open{hidden}"))
    return lines


def doubt_lines(report: Report, *, whole: bool = False, most_open: int = _MOST_OPEN) -> list[str]:
    """What follows the findings: the changes that nobody vouches for, and what a reviewer did."""
    is_listed = whole or not (report.errors or report.reviewed)
    lines = open_lines(report.open, None if whole else most_open) if is_listed else []
    if review := report.review:
        cleared = review.cleared if whole else review.cleared[:MOST_FINDINGS]
        rows = [("cleared", place(each.finding), f"{each.finding.message}. {each.reason}") for each in cleared]
        lines += [f"  {green(kind)}  {rest}" for kind, rest in _columns(rows)]
        if more := len(review.cleared) - len(cleared):
            lines.append(dim(f"  … and {more:,} more cleared"))
        if review.shortfall:
            lines.append(f"  {yellow('Not reviewed:')} {safe(review_text(review))}.")
        else:
            lines.append(dim(f"  The review by {safe(review.by)} took {review_text(review) or 'no new tokens'}."))
    return lines + [f"  {red(STRICT)}"] * (not report.passed and not report.errors)


def _columns(rows: Sequence[tuple[str, str, str]]) -> list[tuple[str, str]]:
    first = max((len(row[0]) for row in rows), default=0)
    second = min(_PLACE_WIDTH, max((len(row[1]) for row in rows), default=0))
    return [(kind.ljust(first), f"{where.ljust(second)}  {safe(message)}") for kind, where, message in rows]


def detail_lines(report: Report) -> list[str]:
    """Each change that passed with its reason, then each file with its scores."""
    rows = [(change.reason, _place(change.path, change.line), change.message) for change in report.explained]
    rows = [row for row in rows if row[0] != "open-ended" or not report.open]
    lines = [f"  {green(reason)}  {rest}" for reason, rest in _columns(rows)]
    files = []
    for file in report.files:
        how = f"{file.format}, retention {percent(file.retention)}" if file.examined == "read" else file.examined
        files.append(
            (file.status, safe(file.path or file.base_path or ""), f"{how} ({file.note})" if file.note else how)
        )
    return lines + [dim(f"  {status}  {rest}") for status, rest in _columns(files)]


def allow_options(report: Report) -> str:
    """The shortest `--allow` options that pass a report, ready for a shell. Empty if there are none."""
    specs = report.allows
    if len(specs) > _MOST_ALLOWS:
        specs = tuple(dict.fromkeys(error.kind for error in report.errors if error.allow))
    return " ".join(f"--allow {quoted(spec)}" for spec in specs)


def moved_sentence(report: Report) -> str:
    """Empty where the headline says it."""
    is_news = report.moved and not report.verified
    return f"{count(report.moved, safe(report.moved_kind))} moved unchanged. " if is_news else ""


def _kept(report: Report) -> str:
    """Retention counts an open change as kept, so it is not shown for a pass that has any."""
    unproven = sum(bool(change.before or change.after) for change in report.open)
    if report.errors or not unproven:
        return retention_clause(report)
    return f"{count(unproven, 'change')} not proven by the gate"


def report_text(report: Report, title: str = "", *, verbose: bool = False, review: str = "") -> str:
    """The whole answer of `delegit check`."""
    if not report.files:
        return f"{green('✓')} Nothing changed, so there is nothing to check."
    lines = [headline(title or count(len(report.files), "changed file"), report, report.passed)]
    lines += finding_lines(report.findings, None if verbose else MOST_FINDINGS)
    lines += doubt_lines(report, whole=verbose)
    if verbose:
        lines += detail_lines(report)
    errors, warnings = len(report.errors), len(report.findings) - len(report.errors)
    tally = ", ".join(count(n, noun) for n, noun in ((errors, "error"), (warnings, "warning")) if n) or "No findings"
    summary = f"{tally} in {count(len(report.files), 'file')}; {_kept(report)}."
    scores = "" if errors else scores_clause(report)
    lines.append(f"  {moved_sentence(report)}{summary}" + f"  {dim(scores)}" * bool(scores))
    if review and any(error.kind != "unchecked" for error in report.errors):
        lines.append(f"  {dim('Keep or put back each:')} {review}")
    if options := allow_options(report):
        lines.append(f"  {dim('If you meant it:')} {options}")
    return "\n".join(lines)
