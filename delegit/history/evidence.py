"""Rank the culprits of a search by what today's files and later commits say of each finding.

None of this changes a verdict. It decides what to read first, and what is only in doubt.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from delegit.gate import SIGNS, Finding
from delegit.git import Repo
from delegit.history.search import Culprit, Evidence, Search, Weight
from delegit.history.uses import undefined_uses
from delegit.repair.mends import Loss, Mend

_HABIT = 8  # what more commits of a range than this do is the way of that project, and no accident
_PASSAGE = 400  # characters, or about ten lines; no terse message is likely to have meant the loss of so much


def ranked(repo: Repo, search: Search, mends: Sequence[Mend], *, doubts: bool = True) -> Search:
    """With evidence for each finding. With `doubts`, culprits that have nothing but doubtful findings are set apart."""
    history = _History(repo, search, mends)
    culprits = [replace(c, evidence=tuple(history.on(c, finding) for finding in c.findings)) for c in search.culprits]
    doubtful = [culprit for culprit in culprits if doubts and culprit.weight is Weight.DOUBTFUL]
    clear = [culprit for culprit in culprits if not doubts or culprit.weight is not Weight.DOUBTFUL]
    return replace(search, culprits=tuple(clear), doubtful=tuple(doubtful))


class _History:
    def __init__(self, repo: Repo, search: Search, mends: Sequence[Mend]) -> None:
        self._mends: dict[int, list[Mend]] = defaultdict(list)
        for mend in mends:
            self._mends[id(mend.finding)].append(mend)
        self._users = undefined_uses(repo, search.range.tip, filter(None, map(_lost_name, mends)))
        unsure = [{f.path for f in culprit.findings if not f.certain} for culprit in search.culprits]
        self._is_terse = sum(map(bool, unsure)) > _HABIT
        self._churn = Counter(path for paths in unsure for path in paths if path)

    def on(self, culprit: Culprit, finding: Finding) -> Evidence:
        for name in map(_lost_name, self._mends[id(finding)]):
            if name in self._users:
                return Evidence(Weight.USED, f"{name} is still used in {self._users[name]}")
        if not culprit.record.run and (doubt := self._doubt(culprit, finding)):  # a step had its whole instruction
            return Evidence(Weight.DOUBTFUL, doubt)
        if finding.kind in ("lost", "comments"):
            return Evidence(Weight.MISSING, "still missing")
        return Evidence(Weight.BROKEN if finding.kind in SIGNS else Weight.CHANGED, "still there")

    def _doubt(self, culprit: Culprit, finding: Finding) -> str | None:
        for later in filter(None, (mend.reworked_by for mend in self._mends[id(finding)])):
            return f"{later[:7]} has reworked that place since"
        if not self._is_terse:
            return None
        is_plain = finding.certain and finding.kind in ("lost", "altered", "truncated", "placeholder")
        if self._churn[finding.path or ""] > _HABIT and not is_plain:
            return "many commits rewrite this file without saying so"
        lost = sum((patch.base_end - patch.base_start) - (patch.end - patch.start) for patch in finding.patches)
        is_passage = lost >= _PASSAGE and finding.path is not None and not culprit.commit.subject.startswith("Revert")
        if finding.kind == "invented" or not (finding.certain or is_passage):
            return "messages here are terse, and this one may have meant it"
        return None


def _lost_name(mend: Mend) -> str | None:
    """That of a lost definition, if it is unlike an ordinary word and so can be looked for."""
    if not isinstance(mend, Loss) or not mend.source.is_definition or mend.source.is_local:
        return None
    name = mend.source.unit.name or ""
    return name if re.fullmatch(r"\w+", name) and re.search(r"[a-z][A-Z]|[^\W_]_[^\W_]", name) else None
