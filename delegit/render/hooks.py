"""What the hooks say: to a person at a terminal, and to an agent at the end of its turn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from delegit.gate import Report
from delegit.guards.incoming import Ruling
from delegit.guards.managers import Owner
from delegit.guards.status import Status
from delegit.render.assurance import assurance
from delegit.render.terminal import MOST_FINDINGS, doubt_lines, finding_lines
from delegit.render.text import bold, clip, count, dim, green, quoted, red, safe, yellow

_MOST_CULPRITS = 6
_HEADLINES = {
    "merge": "delegit refused this merge: it brings damage into {branch}",
    "squash": "delegit refused this squash: it brings damage into {branch}",
    "commit": "delegit refused this commit: its message does not account for these changes",
    "fast-forward": "delegit: this fast-forward has brought damage into {branch}",
    "push": "delegit refused this push: it brings damage into {branch}",
    "range": "delegit: these commits bring damage into {branch}",
}


def ruling_text(ruling: Ruling, *, skippable: bool = True) -> str:
    """The findings by commit and the ways on, then whatever was not checked. Empty when all is well."""
    lines = []
    if ruling.culprits:
        lines.append(f"{red('✗')} {bold(_HEADLINES[ruling.route].format(branch=safe(ruling.branch)))}")
        for commit, findings in ruling.culprits[:_MOST_CULPRITS]:
            if commit is not None:
                lines.append(f"  {yellow(commit.id[:7])} {clip(commit.subject, 72)}")
            elif ruling.route != "commit":
                lines.append(f"  {yellow('in the resolution')}")
            indent = "" if ruling.route == "commit" else "  "
            lines += [indent + line for line in finding_lines(findings, max(3, MOST_FINDINGS // len(ruling.culprits)))]
        if more := ruling.culprits[_MOST_CULPRITS:]:
            lines.append(dim(f"  … and {count(len(more), 'more commit')}"))
        ways = _ways_on(ruling, skippable)
        width = max(len(label) for label, _ in ways) + 1
        lines += ["", *(f"  {dim(f'{label}:'.ljust(width))}  {command}" for label, command in ways)]
    report = ruling.report
    if report.errors:
        lines += doubt_lines(report)
    elif report.is_noteworthy:
        lines += [f"delegit: passed, {safe(assurance(report))}", *doubt_lines(report, most_open=0)]
    lines += [f"delegit: added to the message: Delegit-Allow: {safe(spec)}" for spec in ruling.recorded]
    return "\n".join([*lines, *gap_lines(ruling)])


def incoming_text(ruling: Ruling) -> str:
    if (report := ruling.report).errors:
        return ruling_text(ruling)
    mark, branch = green("✓") if report.passed else red("✗"), safe(ruling.branch)
    claim = "These commits bring no damage" if report.verified else "No damage was found in what these commits bring"
    return "\n".join([f"{mark} {claim} into {branch}; {safe(assurance(report))}.", *doubt_lines(report)])


def gap_lines(ruling: Ruling) -> list[str]:
    lines = [f"{yellow('delegit:')} NOT checked:", *finding_lines(ruling.unchecked)] if ruling.unchecked else []
    if ruling.skipped:
        older = count(ruling.skipped, "older commit")
        lines.append(f"{yellow('delegit:')} NOT checked: {older}, past max_commits in [hooks] of .delegit.toml.")
    return lines


def _ways_on(ruling: Ruling, skippable: bool) -> list[tuple[str, str]]:
    report = Report(findings=tuple(finding for _, findings in ruling.culprits for finding in findings))
    trailers = " ".join(f"--trailer {quoted(f'Delegit-Allow: {spec}')}" for spec in report.allows)
    mend, back = "edit and `git add` the files, then git commit", []
    meant, skip = f"git commit {trailers}", "git commit --no-verify"
    match ruling.route:
        case "merge":
            back = [("Back out", "git merge --abort")]
        case "squash":
            back = [("Back out", "git reset --merge")]
        case "commit":
            mend = "edit and `git add` the files, or say in the message what you changed"
            meant, skip = f"commit again with {trailers}", "commit again with --no-verify"
        case _:
            mend = "delegit restore " + " ".join(commit.id[:7] for commit, _ in ruling.culprits if commit)
            meant = f"git commit --allow-empty --only -m 'Accept these changes' {trailers}"
            skip = "git push --no-verify" if ruling.route == "push" and skippable else ""
            if ruling.route == "fast-forward":
                back = [("Undo it", f"git reset --keep {(ruling.base or '')[:12]}")]
    if any(error.allow is None for error in report.errors):
        meant = "no trailer can allow this: first change .delegit.toml on " + safe(ruling.branch)
    ids = [commit.id[:7] for commit, _ in ruling.culprits if commit and ruling.route not in ("merge", "squash")]
    back.append(("Choose", "; ".join(f"delegit review {id}" for id in ids[:_MOST_CULPRITS]) or "delegit review"))
    return [*back, ("Mend it", mend), ("If it is meant", meant), *([("Skip the check", skip)] if skip else [])]


def status_text(status: Status) -> str:
    width = max(len(route.title) for route in status.routes)
    lines = [bold(f"Hooks in {safe(str(status.folder))}")]
    for route in status.routes:
        mark, detail = (green("✓"), route.detail) if route.covered else (dim("-"), dim(f"not covered: {route.detail}"))
        lines.append(f"  {mark} {route.title.ljust(width)}  {detail if route.detail.isprintable() else safe(detail)}")
    lines.append(dim("  Only the push hooks see what rebase, pull --rebase, cherry-pick, am and --no-verify bring in."))
    return "\n".join([*lines, *(f"  {yellow('Note:')} {safe(note)}" for note in status.notes)])


def wiring_text(taken: Mapping[str, Owner]) -> str:
    """The lines to add where a hook's file is someone else's."""
    return "\n  ".join(f"In {owner.files[0]}, for {hook}: {owner.line}" for hook, owner in taken.items())


def removed_text(removed: Sequence[str]) -> str:
    return "\n".join(f"Removed {safe(what)}." for what in removed) or "Nothing of delegit's was installed."
