"""What a restore did or would do, for a terminal and as JSON."""

from __future__ import annotations

from delegit.history.restore import Blocked, Restoration
from delegit.render.bisect import culprit_fields
from delegit.render.json import document, finding_fields, report_fields
from delegit.render.patch import patch_text
from delegit.render.terminal import MOST_FINDINGS, allow_options, finding_lines
from delegit.render.text import bold, count, dim, green, quoted, red, safe


def _reason(blocked: Blocked) -> str:
    return f"{blocked.obstacle.step[:7]} {blocked.obstacle.reason}"


def restoration_json(restoration: Restoration) -> str:
    return document(
        {
            "commit": restoration.commit,
            "culprits": [culprit_fields(culprit) for culprit in restoration.culprits],
            "files": sorted(restoration.files),
            "patch": restoration.patch,
            "blocked": [
                {"commit": blocked.commit, "reason": _reason(blocked), "finding": finding_fields(blocked.finding)}
                for blocked in restoration.blocked
            ],
            "report": restoration.report and report_fields(restoration.report),
        }
    )


def restoration_text(restoration: Restoration, *, dry_run: bool = False) -> str:
    if not restoration.culprits:
        return f"{green('✓')} No lasting damage was found, so there is nothing to restore."
    report, is_done = restoration.report, dry_run or restoration.commit is not None
    refused = report is not None and not report.passed
    lines = [patch_text(restoration.patch), ""] if is_done or refused else []
    lines += _blocked_lines(restoration.blocked)
    faults = count(sum(len(culprit.findings) for culprit in restoration.culprits) - len(restoration.blocked), "fault")
    if restoration.commit is not None:
        where = f"{count(len(restoration.files), 'file')}, as commit {restoration.commit[:7]}"
        lines.append(f"{green('✓')} Restored {faults} in {where}. All later work is kept.")
    elif dry_run:
        lines.append(f"This would restore {faults}. Nothing was changed.")
    elif report is not None and refused:
        lines += [
            f"{red('✗')} {bold('The gate refused this patch.')} Nothing was changed.",
            *finding_lines(report.errors),
        ]
        lines += [f"  {dim('If you want it anyway:')} {options}"] if (options := allow_options(report)) else []
    else:
        lines.append("Nothing was changed." + (f" --partial restores the other {faults}." if restoration.files else ""))
    return "\n".join(lines)


def _blocked_lines(blocked: tuple[Blocked, ...]) -> list[str]:
    if not blocked:
        return []
    shown, first = blocked[:MOST_FINDINGS], blocked[0]
    lines = [f"{red('✗')} {bold(count(len(blocked), 'fault') + ' cannot be restored with certainty')}"]
    for item, line in zip(shown, finding_lines([item.finding for item in shown], None), strict=True):
        lines += [line, f"    {dim('Why:')} {safe(_reason(item))}."]
    if len(blocked) > len(shown):
        lines.append(dim(f"  … and {len(blocked) - len(shown):,} more"))
    path = first.finding.base_path or first.finding.path or "."
    return [*lines, f"  {dim('To do it by hand, see:')} git log -p {first.commit[:7]} -- {quoted(path)}"]
