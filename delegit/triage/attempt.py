"""Review a refused attempt. What is left of it lands like any step: through the gate, the hooks and the checks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from delegit.delegates.keys import one_line
from delegit.errors import DelegitError
from delegit.gate import Finding, Report
from delegit.git import Repo
from delegit.git.snapshot import edited_tree, pending_commit, quarantine
from delegit.history.verdicts import verdicts
from delegit.steps.attempts import Attempt, conclude, drop_attempts, next_number
from delegit.steps.job import Job
from delegit.steps.judge import Judge
from delegit.steps.land import Landing, Terms, land
from delegit.steps.losses import with_findings
from delegit.steps.overrides import standing
from delegit.steps.record import Record
from delegit.steps.session import Notify, Session
from delegit.triage.items import Difference, Item, Outcome, allowances


class RefusedAttempt:
    def __init__(self, repo: Repo, attempt: Attempt, notify: Notify, *, hooks: bool = True) -> None:
        self._repo, self._attempt, self._notify, self._hooks = repo, attempt, notify, hooks
        self._require_open()
        self.title = f"step {attempt.step}  {attempt.instruction}"
        tree = repo.tree(attempt.commit)
        report = self._judge(attempt.base, tree, attempt.record)
        self._raised = _raised(attempt, report)
        policy = Judge(repo).config(attempt.base).policy
        self._difference = Difference(repo, attempt.base, tree, with_findings(report, self._raised), policy)
        self.items = self._difference.items

    def _require_open(self) -> None:
        attempt = self._attempt
        if attempt.cause in ("delegate", "unchanged", "round-trip"):
            cause = f"Attempt {attempt.name} was not refused for its findings: {attempt.reason}."
            raise DelegitError(cause, f"Run the step again, or look at it: delegit show {attempt.name}")
        for commit, record in standing(self._repo, "HEAD", f"^{attempt.base}"):
            if record.is_step(attempt.run, attempt.step):
                cause = f"Step {attempt.step} of that run has landed already, as {commit.id[:7]}."
                raise DelegitError(cause, f"To review this attempt in its place, first: delegit undo {commit.id[:7]}")

    def _judge(self, base: str, tree: str, record: Record) -> Report:
        """As the commit that it would be, so that the drift of its run counts."""
        with quarantine(self._repo) as view:
            commit = view.commit(pending_commit(view, [base], tree, record.message()))
            return verdicts(Judge(view), [commit], whole=True)[commit.id]

    def obstacle(self, back: Sequence[Item]) -> str | None:
        return self._difference.obstacle(back)

    def finish(self, keep: Sequence[Item], back: Sequence[Item]) -> Outcome:
        """If findings are left, the choices so far are saved as a new attempt."""
        repo, attempt, files = self._repo, self._attempt, self._difference.without(back)
        with Session(repo, self._notify) as session:
            self._require_open()
            tree = edited_tree(repo, attempt.commit, files)
            if tree == repo.tree(attempt.base):
                return Outcome((), files=tuple(files))
            allow = allowances(keep, self._judge(attempt.base, tree, attempt.record))
            decided = {item.finding.allow for item in (*keep, *back)}
            undecided = [finding for finding in self._raised if finding.allow not in decided]
            put_back = [attempt.record.repaired, *(item.finding.message for item in back)]
            record = replace(
                attempt.record,
                allow=tuple(dict.fromkeys((*attempt.record.allow, *allow))),
                repaired=one_line("; ".join(filter(None, put_back))) or None,
            )

            def judge(base: str, tree: str, record: Record) -> Report:
                return with_findings(self._judge(base, tree, record), undecided)

            checks, timeout = Job.checks_of(repo, attempt.run, attempt.step)
            landing = land(
                session, Landing(attempt.base, tree, record), Terms(judge, checks, timeout, hooks=self._hooks)
            )
            number = next_number(repo, attempt.run, attempt.step)
            result = conclude(repo, session.writer, landing, number)
            if landing.commit and not files:
                drop_attempts(repo, session.writer, [attempt])
        errors = landing.report.errors if landing.report else ()
        return Outcome(errors, allow, tuple(files), landing.commit, result)


def _raised(attempt: Attempt, report: Report) -> list[Finding]:
    """What it was refused for beyond the gate's own findings, as by a reviewer. Each gets the change at its place."""
    known = {finding.allow or finding.message for finding in report.findings}
    raised = []
    for error in attempt.report.errors if attempt.report else ():
        if (error.allow or error.message) not in known:
            around = (
                change.patches
                for change in report.open
                if change.path == error.path
                and any(quote and quote in (text or "") for quote, text in _sides(error, change.before, change.after))
            )
            raised.append(replace(error, patches=next(around, ())))
    return raised


def _sides(error: Finding, before: str | None, after: str | None) -> list[tuple[str | None, str | None]]:
    return [(error.before, before), (error.after, after)]
