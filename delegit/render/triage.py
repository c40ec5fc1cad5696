"""`delegit review`, for a terminal and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from delegit.render.excerpts import excerpt_lines
from delegit.render.json import document, finding_fields
from delegit.render.steps import attempt_fields, attempt_text
from delegit.render.terminal import finding_lines, place
from delegit.render.text import bold, clip, count, dim, green, quoted, red, safe, yellow
from delegit.triage.items import Item, Outcome, Subject

MOST_LINES = 14
KEYS = {
    "k": "keep it",
    "p": "put it back",
    "s": "skip it: decide later",
    "a": "keep this and all the rest",
    "m": "show all of its lines",
    "b": "go back to the one before",
    "q": "skip the rest, and act on the choices so far",
    "x": "leave, and change nothing",
}


def heading(subject: Subject) -> str:
    errors = sum(item.finding.severity == "error" for item in subject.items)
    unproven = sum(item.finding.kind == "open" for item in subject.items)
    counts = (errors, "error"), (len(subject.items) - errors - unproven, "warning"), (unproven, "open change")
    tally = ", ".join(count(number, noun) for number, noun in counts if number) or "nothing to decide"
    return f"{bold(clip(subject.title, 70))}  {dim(tally)}"


def item_text(item: Item, total: int, most: int | None = MOST_LINES) -> str:
    finding = item.shown
    paint = red if finding.severity == "error" else yellow
    first = f"{bold(f'({item.number}/{total})')} {paint(finding.kind)}  {place(finding)}  {safe(finding.message)}"
    return "\n".join([first, *excerpt_lines(finding, most)])


def keys_text(keys: str) -> str:
    return "\n".join(f"  {bold(key)}  {KEYS[key]}" for key in keys)


def list_text(subject: Subject, command: str) -> str:
    if not subject.items:
        return heading(subject)
    way = f"{dim('To choose, run it in a terminal, or give numbers:')} {command} --keep N --put-back N"
    return "\n\n".join([heading(subject), *(item_text(item, len(subject.items)) for item in subject.items), way])


def outcome_text(outcome: Outcome, keep: Sequence[Item], back: Sequence[Item], target: str, *, in_files: bool) -> str:
    where = f" in {clip(', '.join(outcome.files), 80)}" if outcome.files else ""
    lines = [f"Kept {len(keep):,}, put back {len(back):,}{where}."]
    if outcome.attempt:
        return "\n".join([*lines, attempt_text(outcome.attempt, target)])
    if outcome.errors:
        lines += [f"{red('✗')} {count(len(outcome.errors), 'error')} left:", *finding_lines(outcome.errors)]
    elif in_files or outcome.commit:
        lines.append(f"{green('✓')} No error is left.")
    else:
        lines.append(f"Nothing of the step is left, so {safe(target)} is untouched.")
    if outcome.commit:
        lines.append(f"  Recorded on {safe(target)} as {outcome.commit[:7]}.")
    if in_files and outcome.allow:
        trailers = " ".join(f"--trailer {quoted(f'Delegit-Allow: {spec}')}" for spec in outcome.allow)
        lines.append(f"  {dim('Record what you kept when you commit:')} git commit {trailers}")
    if in_files and outcome.files:
        lines.append(dim("  The index was left alone: `git add` these files if they were staged."))
    if in_files and (outcome.files or outcome.allow):
        lines.append(f"  {dim('Take it back:')} delegit review --undo")
    return "\n".join(lines)


def review_json(subject: Subject, keep: Sequence[Item], back: Sequence[Item], outcome: Outcome | None) -> str:
    choices = {item.number: "keep" for item in keep} | {item.number: "put-back" for item in back}
    items = [{"number": i.number, **finding_fields(i.shown), "choice": choices.get(i.number)} for i in subject.items]
    done = outcome or Outcome(tuple(item.shown for item in subject.items if item.finding.severity == "error"))
    fields: dict[str, Any] = {"items": items, "errors": [finding_fields(error) for error in done.errors]}
    fields |= {"allow": done.allow, "files": done.files, "commit": done.commit}
    return document(fields | {"attempt": done.attempt and attempt_fields(done.attempt)})
