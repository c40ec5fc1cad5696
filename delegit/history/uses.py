"""Whether code still uses a name that it no longer defines."""

from __future__ import annotations

import re
from collections.abc import Iterable

from delegit.git import Repo
from delegit.git.search import TreeFiles

_MOST_NAMES = 500
_KEYWORDS = "def|class|function|func|fn|fun|const|let|var|type|interface|struct"
_PROSE = (".md", ".mdx", ".rst", ".txt", ".html", ".json", ".jsonl")


def undefined_uses(repo: Repo, revision: str, names: Iterable[str]) -> dict[str, str]:
    """For each name that is called or imported, and that no file defines: one file that uses it."""
    wanted = set(sorted(set(names))[:_MOST_NAMES])
    users: dict[str, str] = {}
    defined = set()
    for path, line in TreeFiles(repo, revision).search(wanted) if wanted else ():
        for name in wanted.intersection(re.findall(r"\w+", line)) if not path.endswith(_PROSE) else ():
            if re.search(rf"\b(?:{_KEYWORDS})\s+{name}\b|\b{name}\s*=[^=]|\b{name}\(.*\).*\{{\s*$", line):
                defined.add(name)
            elif re.search(rf"\b{name}\(|<{name}\b|\b(?:import|from|require|use)\b.*\b{name}\b", line):
                users.setdefault(name, path)
    return {name: path for name, path in users.items() if name not in defined}
