"""Rank the culprits of a search by what today's files and later commits say of each finding.

None of this changes a verdict. It decides what to read first, and what is only in doubt.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from delegit.gate import Finding
from delegit.gate.report import SIGNS
from delegit.git import Repo
from delegit.history.search import Culprit, Evidence, Search, Weight
from delegit.history.uses import undefined_uses
from delegit.repair.mends import Loss, Mend

_HABIT = 8
"""Once more commits than this made changes that their messages only may have meant, terse messages are the rule."""


def ranked(repo: Repo, search: Search, mends: Sequence[Mend], *, doubts: bool = True) -> Search:
    """With evidence for each finding. With `doubts`, culprits that have nothing but doubtful findings are set apart."""
    by_finding: dict[int, list[Mend]] = defaultdict(list)
    for mend in mends:
        by_finding[id(mend.finding)].append(mend)
    users = undefined_uses(repo, search.range.tip, filter(None, map(_lost_name, mends)))
    is_terse = sum(not all(finding.certain for finding in c.findings) for c in search.culprits) > _HABIT

    def evidence(culprit: Culprit, finding: Finding) -> Evidence:
        own = by_finding[id(finding)]
        for name in filter(users.__contains__, map(_lost_name, own)):
            return Evidence(Weight.USED, f"{name} is still used in {users[name or '']}")
        if not culprit.record.run:  # a delegated step had its whole instruction
            for later in filter(None, (mend.reworked_by for mend in own)):
                return Evidence(Weight.DOUBTFUL, f"{later[:7]} has reworked that place since")
            if is_terse and not finding.certain:
                return Evidence(Weight.DOUBTFUL, "its message may have meant that")
        if finding.kind in SIGNS:
            return Evidence(Weight.BROKEN, "still so")
        return (
            Evidence(Weight.MISSING, "still missing")
            if finding.kind == "lost"
            else Evidence(Weight.CHANGED, "still so")
        )

    culprits = [replace(c, evidence=tuple(evidence(c, finding) for finding in c.findings)) for c in search.culprits]
    if not doubts:
        return replace(search, culprits=tuple(culprits))
    clear, doubtful = ([c for c in culprits if (c.weight is Weight.DOUBTFUL) == side] for side in (False, True))
    return replace(search, culprits=tuple(clear), doubtful=tuple(doubtful))


def _lost_name(mend: Mend) -> str | None:
    """That of a lost definition, if it is unlike an ordinary word and so can be looked for."""
    if not isinstance(mend, Loss) or not mend.source.is_definition or mend.source.is_local:
        return None
    name = mend.source.unit.name or ""
    return name if re.fullmatch(r"\w+", name) and re.search(r"[a-z][A-Z]|[^\W_]_[^\W_]", name) else None
