"""Signs that show in a program's structure: syntax, comments, names and tests."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator

from delegit.formats.model import Document, Role
from delegit.gate import python_names
from delegit.gate.changes import Change, Kind
from delegit.gate.nodes import Node, clip
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, open_changes
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import PRAGMAS, Action

_SKIP = r"(?m)@(?:pytest\.mark\.|unittest\.)?(?:skip|xfail)\b(?!if)|\b(?:it|test|describe)\.skip\(|\bx(?:it|describe)\(|@(?:Disabled|Ignore)\b|#\[ignore\]|^\s*(?:t\.Skip|pytest\.skip|self\.skipTest)\("  # noqa: E501
_ASSERTION = (
    r"\b(?:assert\w*|expect|should|require\.\w+|raises|t\.(?:Error|Fatal)f?|XCTAssert\w*|EXPECT_\w+|ASSERT_\w+)\b"
)
_IMPORTING = ("javascript", "typescript", "tsx", "go")  # where nothing but an import brings a name in
_DOCSTRING = 4  # words that make a lost docstring matter
_COMMENTS = 3  # comments lost from untouched code that make a pattern


def syntax(step: Step, file: Touched) -> Iterator[Sign]:
    """Grammars lag behind their languages, so in code a parse error needs a second witness to be an error."""
    doc, base = file.after, file.before or step.sources.get(file.name)
    assert doc is not None
    at = doc.errors[0] if doc.errors and not (base and base.errors) else None
    is_sure = doc.family != "code" or (at is not None and _is_unbalanced(doc) and not (base and _is_unbalanced(base)))
    if doc.format == "python" and not doc.fallback:
        problem = python_names.syntax_error(doc, has_witness=bool(doc.errors))
        at = problem if problem is not None and not (base and python_names.syntax_error(base) is not None) else None
        is_sure = True
    if at is not None:
        line = clip(doc.text[doc.text.rfind("\n", 0, at) + 1 :][:200].partition("\n")[0], 60)
        severity = "error" if is_sure and (base is not None or doc.format in ("python", "json")) else "warning"
        yield Sign("syntax", f"no longer valid {doc.format}: {line}", at, severity=severity, is_symptom=True)  # type: ignore[arg-type]


def _is_unbalanced(doc: Document) -> bool:
    quoted = [*doc.literals, *((u.start, u.end) for u in doc.root.walk() if u.role is Role.COMMENT)]
    return any(
        doc.text.count(a) - doc.text.count(b) != sum(doc.text.count(a, *s) - doc.text.count(b, *s) for s in quoted)
        for a, b in ("()", "[]", "{}")
    )


def stripped_comments(step: Step, file: Touched) -> Iterator[Sign]:
    """Comments went from code that stayed, or a definition lost its docstring."""
    changes = step.by_path.get(file.name, [])
    lost = [c for c in open_changes(step, file) if c.role is Role.COMMENT and c.kind is Kind.LOST and c.missing]
    lost = [change for change in lost if change.reason is None or not re.match(PRAGMAS, change.old_text)]
    if not lost or (step.request.speaks_of("comments") and not step.request.actions <= {Action.ADD}):
        return
    reworked = {change.site for change in changes if change.role is not Role.COMMENT or change.fresh}
    reworked |= {change.node.parent.unit for change in changes if change.kind is Kind.ADDED and change.node.parent}
    homes = {c: home.unit for c in lost if c.node.parent and (home := step.alignment.counterpart(c.node.parent.unit))}
    recommented = {
        c.after.parent.unit for c in changes if c.role is Role.COMMENT and c.after and c.after.parent and c.fresh
    }
    bare = [
        c
        for c, home in homes.items()
        if c.site not in reworked and (home not in reworked or c.node.parent.parent is None)
    ]  # type: ignore[union-attr]
    documenting = [
        c
        for c, home in homes.items()
        if c.node.unit.kind == "docstring"
        and len(c.missing) >= _DOCSTRING
        and home not in recommented
        and not (c.node.parent and c.node.parent.is_test and home in reworked)
    ]
    stripped = list(dict.fromkeys([*documenting, *(bare if len(bare) >= _COMMENTS else ())]))
    if stripped:
        stripped += [c for c in lost if c.reason is None and c not in stripped]
        what = stripped[0].label if len(stripped) == 1 else f"{len(stripped)} comments, the first {stripped[0].label}"
        yield Sign(
            "comments",
            f"stripped from content that stayed: {what}",
            changes=stripped,
            unit=stripped[0].label if len(stripped) == 1 else None,
        )


def undefined_names(step: Step, file: Touched) -> Iterator[Sign]:
    """A name is still used after its definition or its import went; in Python, also one that never had any."""
    doc = file.after
    assert doc is not None
    if doc.family != "code" or doc.errors:
        return
    owners: dict[str, Change] = {}
    for change in step.by_path.get(file.name, ()):
        if change.before is not None and change.before.doc.path == file.name:
            if change.role is Role.IMPORT:
                bound = re.findall(r"\w+", re.sub(r"from\s+['\"].*", "", change.before.text))
                owners |= {word: change for word in change.old_words if word in bound and not keyword.iskeyword(word)}
            elif change.kind is Kind.LOST and change.before.is_definition:
                owners[change.before.unit.name or ""] = change
    needs_imports = doc.format in _IMPORTING and "test" not in file.name.casefold() and "spec" not in file.name
    if doc.format == "python":
        uses = python_names.newly_undefined(file.before, doc)
        uses |= {
            n: at
            for n, c in owners.items()
            if c.node.unit.kind == "method" and (at := _self_use(doc, n, c)) is not None
        }
    else:
        uses = {
            n: at
            for n, c in owners.items()
            if (c.role is not Role.IMPORT or needs_imports) and (at := _use(doc, n, c.node)) is not None
        }
    for name, at in uses.items():
        cause = owners.get(name)
        if cause is not None and cause.reason is None and cause.kind is Kind.LOST:
            cause.objection = f"still used on line {doc.line_of(at)}"
            continue
        is_asked = cause is not None and (
            cause.reason == "declared" or (cause.reason == "requested" and name.casefold() in step.request.asked)
        )
        is_asked = is_asked or (cause is None and name in step.requested_words)
        message = f"{name} is still used, and its definition is gone" if cause else f"{name} is used and never defined"
        yield Sign(
            "undefined",
            message,
            at,
            [cause] if cause and not is_asked else (),
            unit=name,
            severity="warning" if is_asked else "error",
            is_symptom=True,
        )


def _self_use(doc: Document, name: str, change: Change) -> int | None:
    """A method of a class without bases can come from nowhere else."""
    owner = change.node.parent
    if owner is None or not re.search(
        rf"class {re.escape(owner.unit.name or '')}\s*(?:\(\s*(?:object)?\))?:", doc.text
    ):
        return None
    found = re.search(rf"\bself\.{re.escape(name)}\(", doc.text)
    return (
        found.start()
        if found and not re.search(rf"\bdef {re.escape(name)}\b|\b{re.escape(name)} *[=:]", doc.text)
        else None
    )


def _use(doc: Document, name: str, was: Node) -> int | None:
    """Where a name is used, if every place that has it is a use: none declares, imports or receives it."""
    is_plain = was.unit.kind in ("function", "variable", "class") or (was.role is Role.IMPORT and name != "React")
    if not name.isidentifier() or not is_plain or name not in doc.text:
        return None
    root, first = Node(doc, doc.root), None
    for found in re.finditer(rf"(?<![\w.$-]){name}(?![\w-])", doc.text):
        at, holder = found.start(), root.at(found.start())
        if holder.role is Role.COMMENT or any(start <= at < end for start, end in doc.literals):
            continue
        lead, trail = doc.text[max(0, at - 12) : at], doc.text[found.end() : found.end() + 3]
        is_use = re.match(r"[(.\[]", trail) or re.search(r"(?:<|=\{|= |return )$", lead)
        is_declared = re.search(r"\b(?:function|const|let|var|class|def|fn|func|fun|as)\W+$", lead)
        if holder.role is Role.IMPORT or holder.unit.name == name or is_declared or not is_use:
            return None
        first = at if first is None else first
    return first


def weakened_tests(step: Step, file: Touched) -> Iterator[Sign]:
    """Tests pass more easily than before: one is gone, skipped, or asserts less."""
    changes = [c for c in step.by_path.get(file.name, ()) if c.doc.family == "code" and c.node.is_test]
    request = step.request
    gone = [c for c in changes if c.kind is Kind.LOST and c.reason is None and c.node.is_test]
    if gone:
        what = gone[0].label if len(gone) == 1 else f"{len(gone)} tests, the first {gone[0].label}"
        yield Sign("tests", f"removed: {what}", changes=gone, unit=gone[0].label if len(gone) == 1 else None)
    edits = [change for change in changes if change.kind is Kind.EDITED and change.node.is_test]
    for group in grouped(edits, lambda change: change.site).values():
        old, new, label = group[0].before, group[0].after, group[0].label
        assert old is not None and new is not None
        skips, asserts = (
            [len(re.findall(pattern, node.text)) for node in (old, new)] for pattern in (_SKIP, _ASSERTION)
        )
        is_open = all(c.reason in (None, "open-ended") for c in group if c.old_words)
        if skips[1] > skips[0] and not request.speaks_of("skip"):
            yield Sign("tests", f"{label} is now skipped", changes=group, unit=label)
        elif asserts[1] < asserts[0] and is_open and not request.asking(Action.REWRITE, Action.SIMPLIFY, Action.REMOVE):
            is_cut = any(c.is_deletion and re.search(_ASSERTION, c.old_text) and c.missing for c in group)
            is_only_cut = all(not c.fresh or set(c.fresh) <= {"pass", "True", "true"} for c in group)
            is_stripped = asserts[1] == 0 or not request.speaks_of("tests")
            if is_only_cut and is_stripped and (is_cut or asserts[1] == 0):
                yield Sign(
                    "tests",
                    f"{label} lost {asserts[0] - asserts[1]} of its {asserts[0]} assertions",
                    changes=group,
                    unit=label,
                )
