"""One review, from the gate's report to the report with the reviewer's rulings in it."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from delegit.delegates.keys import scrubber
from delegit.errors import DelegitError
from delegit.gate import SIGNS, Cleared, Finding, Intent, Policy, Report, Review, is_allowed
from delegit.review.answer import rulings_in
from delegit.review.items import Item, itemised
from delegit.review.parts import parts
from delegit.review.question import question
from delegit.review.reviewer import Reviewer, unreadable
from delegit.review.rulings import Rulings, caught_decoy, finding_of, weigh
from delegit.review.sheets import Sheets

_CHARACTERS_PER_TOKEN = 3.5
_STANDS = "so the gate's verdict stands"


class Reading:
    def __init__(self, reviewer: Reviewer, report: Report, sheets: Sheets, intent: Intent, policy: Policy) -> None:
        self._reviewer, self._report, self._sheets = reviewer, report, sheets
        self._intent, self._policy = intent, policy
        self._sources = itemised(report, sheets)
        self._rulings = Rulings()
        self._review = Review(reviewer.name)
        self._trouble: str | None = None
        self._scrub = scrubber()

    def ask(self) -> None:
        """Put each part to the reviewer, within its limits. One that misses a decoy is not believed at all."""
        reviewer, items = self._reviewer, dict.fromkeys(item for _, pieces in self._sources for item in pieces)
        taken = {row for item in items for row in item.rows}
        end = min(time.monotonic() + reviewer.timeout, reviewer.deadline)
        for part in parts(items):
            asked = question(part, taken, self._sheets, self._report, self._intent.instruction, self._scrub)
            if self._review.input_tokens + self._review.output_tokens + _tokens(asked.text) > reviewer.max_tokens:
                return self._note(f"the rest is past the limit of {reviewer.max_tokens:,} tokens")
            if (seconds := round(end - time.monotonic(), 1)) <= 0:
                return self._note("the time for the review ran out")
            try:
                text, failure = self._reply(asked.text, seconds)
            except DelegitError as error:
                return self._note(f"{reviewer.name} failed, {_STANDS}: {error.cause} {error.hint or ''}".strip(" ."))
            if (rulings := None if failure else rulings_in(text)) is None:
                self._note(f"{reviewer.name} failed, {_STANDS}: {failure or 'its reply is not the JSON asked for'}")
            elif caught_decoy(asked, rulings):
                weigh(asked, rulings, self._sheets, self._rulings)
            else:
                self._rulings, self._trouble = Rulings(), None
                return self._note(f"{reviewer.name} missed a planted fault and is no use as a reviewer, {_STANDS}")
        return None

    def _note(self, trouble: str) -> None:
        self._trouble = self._trouble or trouble

    def _reply(self, prompt: str, seconds: float) -> tuple[str, str | None]:
        if prompt in (known := self._reviewer.replies):
            return known[prompt], None
        reply = self._reviewer.ask(prompt, seconds)
        read, written = reply.input_tokens, reply.output_tokens
        if is_guess := not read and not reply.failure:
            read, written = _tokens(prompt), _tokens(reply.text)
        self._review = replace(
            self._review,
            input_tokens=self._review.input_tokens + read,
            output_tokens=self._review.output_tokens + written,
            estimated=self._review.estimated or is_guess,
        )
        if not reply.failure and rulings_in(reply.text) is not None:
            known[prompt] = reply.text
        return reply.text, reply.failure

    def result(self, rejudge: Callable[[tuple[str, ...]], Report] | None) -> Report:
        cleared = self._cleared()
        specs = tuple(each.finding.allow for each in cleared if each.finding.allow)
        report = self._report if not specs else rejudge(specs) if rejudge else _without(self._report, specs)
        findings = [*map(self._confirmed, report.findings), *self._raised(report)]
        findings.sort(key=lambda finding: finding.severity != "error")
        review = replace(self._review, cleared=cleared, shortfall=self._shortfall())
        return replace(report, findings=tuple(findings), review=review)

    def _cleared(self) -> tuple[Cleared, ...]:
        passed = self._rulings.passed
        return tuple(
            Cleared(replace(source, patches=()), passed[pieces[0]])
            for source, pieces in self._sources
            if isinstance(source, Finding) and pieces and all(piece in passed for piece in pieces)
        )

    def _confirmed(self, finding: Finding) -> Finding:
        for fault in self._rulings.faults if finding.severity == "error" else ():
            if fault.item and isinstance(source := fault.item.source, Finding) and source.allow == finding.allow:
                message = f"{finding.message}. The reviewer agrees" + f": {fault.ruling.reason}" * bool(
                    fault.ruling.reason
                )
                is_certain = finding.certain or (fault.may_undo and not fault.item.is_piece)
                return replace(finding, message=message, certain=is_certain)
        return finding

    def _raised(self, report: Report) -> list[Finding]:
        """One finding for each fault that the gate has not reported, and that the user has not allowed."""
        suspects = (item for _, pieces in self._sources for item in pieces if item.suspicion)
        reported = {row for item in suspects if item not in self._rulings.passed for row in item.rows}
        explains_any = any(error.kind in SIGNS for error in report.errors)
        by_item: dict[Item | None, list[Finding]] = defaultdict(list)
        for fault in sorted(self._rulings.faults, key=lambda fault: fault.item is None):
            item = fault.item
            if fault.row in reported or (item.suspicion or by_item[item] if item else explains_any):
                continue
            reported.update([fault.row])
            by_item[item].append(finding_of(fault))
        found = []
        for finding in (finding for findings in by_item.values() for finding in findings):
            level = self._policy.rule_for(finding.path or finding.base_path or "").severity.get(finding.kind, "error")
            if level != "off" and not is_allowed(finding, self._intent.allow):
                before, after = (text and self._scrub(text) for text in (finding.before, finding.after))
                found.append(replace(finding, severity=level, before=before, after=after))
        return found

    def _shortfall(self) -> str | None:
        rulings = self._rulings
        unread = sum(not pieces or not rulings.read.issuperset(pieces) for _, pieces in self._sources)
        if self._trouble and not rulings.read:
            return self._trouble
        reasons = [
            self._trouble,
            f"{unread:,} of {len(self._sources):,} changes got no ruling" * bool(unread),
            f"{self._reviewer.name} quoted text that is not in the files" * bool(rulings.unfounded),
            unreadable(self._report),
        ]
        return "; ".join(filter(None, reasons)) or None


def _tokens(text: str) -> int:
    """An estimate. Outside ASCII, a character is about a token."""
    plain = len(text.encode("ascii", "ignore"))
    return round(plain / _CHARACTERS_PER_TOKEN) + len(text) - plain


def _without(report: Report, specs: tuple[str, ...]) -> Report:
    """A retention finding goes with the last of the warnings that it sums up."""
    left = [finding for finding in report.findings if finding.allow not in specs]
    doubted = {finding.base_path for finding in left if finding.severity == "warning" and finding.kind != "retention"}
    return replace(report, findings=tuple(f for f in left if f.kind != "retention" or f.base_path in doubted))
