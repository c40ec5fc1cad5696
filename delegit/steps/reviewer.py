"""A second model, which may rule that a finding was asked for after all."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from delegit.delegates.chat import Chat, Reply
from delegit.delegates.keys import redact
from delegit.delegates.prompts import prompt
from delegit.delegates.protocol import one_line
from delegit.errors import DelegitError
from delegit.gate import Finding, Report
from delegit.gate.allow import Allowance
from delegit.gate.report import SIGNS
from delegit.steps.record import Record

_MOST_FINDINGS = 40
_MOST_CHARACTERS = 1500


@dataclass(frozen=True, slots=True)
class Review:
    record: Record  # with the rulings and the allowances that they amount to
    reply: Reply


def review(chat: Chat, record: Record, report: Report, timeout: float | None) -> Review:
    """Where the reviewer fails in any way, the record is unchanged and `reply.failure` says why."""
    open_to_it = [error for error in report.errors if error.kind not in SIGNS and error.allow][:_MOST_FINDINGS]
    if not open_to_it:
        return Review(record, Reply())
    try:
        reply = chat.complete(prompt("reviewer.txt"), _question(record.instruction, open_to_it), timeout=timeout)
    except DelegitError as error:
        return Review(record, Reply(failure=error.cause))
    reasons = None if reply.failure else _rulings(reply.text)
    if reasons is None:
        return Review(record, replace(reply, failure=reply.failure or "its reply was not the JSON that was asked for"))
    cleared = {finding: reasons[id] for id, finding in enumerate(open_to_it, 1) if id in reasons}
    standing = [error for error in report.errors if error not in cleared]
    specs = {
        finding.allow: reason
        for finding, reason in cleared.items()
        if finding.allow and not any(_covers(finding.allow, other) for other in standing)
    }
    rulings = tuple(one_line(redact(f"{chat.model}: {reason}")) for reason in dict.fromkeys(specs.values()))
    return Review(replace(record, allow=(*record.allow, *specs), reviewer=(*record.reviewer, *rulings)), reply)


def _covers(spec: str, finding: Finding) -> bool:
    return Allowance.parse(spec).covers(finding.kind, (finding.path, finding.base_path), finding.unit)


def _question(instruction: str, findings: Sequence[Finding]) -> str:
    """One JSON document, so that nothing a file holds can pass for a part of the prompt."""
    shown = ("kind", "base_path", "path", "unit", "message", "before", "after")
    entries = [
        {"id": id} | {name: value[:_MOST_CHARACTERS] for name in shown if (value := getattr(finding, name))}
        for id, finding in enumerate(findings, 1)
    ]
    return json.dumps({"instruction": instruction, "findings": entries}, indent=1, ensure_ascii=False)


def _rulings(text: str) -> dict[int, str] | None:
    """The reason for each finding that is ruled requested, and that no other ruling contradicts."""
    try:
        rulings = json.loads(text[text.index("{") : text.rindex("}") + 1])["rulings"]
        denied = {ruling["id"] for ruling in rulings if ruling["requested"] is not True}
        return {
            ruling["id"]: ruling["reason"]
            for ruling in rulings
            if ruling["id"] not in denied and ruling["reason"].strip()
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
