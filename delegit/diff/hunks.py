"""Find what changed inside a matched pair of units."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from delegit.diff.changes import Change, Kind
from delegit.diff.line_diff import Gap, line_diff, line_starts, size
from delegit.diff.match import is_flat
from delegit.diff.nodes import Node
from delegit.diff.sequences import common_blocks, gaps
from delegit.diff.tables import follow_columns
from delegit.formats.model import Role, Span
from delegit.formats.tokens import Token, comparable, comparable_values, is_word, tokens

_SHORT = 3  # runs this short do not hold two longer hunks apart
_MOST_TRADED = 12  # up to this many tokens replaced one for one are as many changes
_SLACK = 1.3  # a diff of tokens finds stray matches between lines, so it may be this much smaller and still be worse

_columns = lru_cache(maxsize=16)(follow_columns)


def hunks(old: Node, new: Node) -> Iterator[Change]:
    if old.unit.table is not None and new.unit.table is not None:
        yield from _by_cell(old, new)
    elif is_flat(old, new):
        yield from _by_field(old, new)
    else:
        yield from _compare(old, old.unit.own_spans(), new, new.unit.own_spans())


def _by_cell(old: Node, new: Node) -> Iterator[Change]:
    assert old.unit.table is not None and new.unit.table is not None
    was, now = old.unit.table.cells(old.unit), new.unit.table.cells(new.unit)
    if len(was) != len(now) and not old.unit.table.columns:
        yield from _compare(old, [old.span], new, [new.span])
        return
    for name, i, j in _columns(old.unit.table, new.unit.table, max(len(was), len(now))):
        a = was[i] if i is not None and i < len(was) else (old.unit.end, old.unit.end)
        b = now[j] if j is not None and j < len(now) else (new.unit.end, new.unit.end)
        if old.doc.content[a[0] : a[1]] != new.doc.content[b[0] : b[1]]:
            yield from _compare(old, [a], new, [b], name)


def in_place(old: Node, new: Node) -> Iterator[Change]:
    """Compare two rows cell by cell, whatever their columns are called."""
    assert old.unit.table is not None and new.unit.table is not None
    for was, now in zip(old.unit.table.cells(old.unit), new.unit.table.cells(new.unit), strict=False):
        yield from _compare(old, [was], new, [now])


def fields(node: Node) -> dict[str, Span]:
    """A record's values by column or key."""
    unit, content = node.unit, node.doc.content
    if unit.table is not None:
        return dict(zip(unit.table.columns, unit.table.cells(unit), strict=False))
    starts = ((child, content.find(child.name, child.start, child.end)) for child in unit.children if child.name)
    return {child.name or "": (at + len(child.name or ""), child.end) for child, at in starts if at >= 0}


def _by_field(old: Node, new: Node) -> Iterator[Change]:
    """Records of two formats: field by field where they have the same fields, else as bags of words."""
    was, now = fields(old), fields(new)
    if was and was.keys() == now.keys() and all(len(n.unit.children) in (0, len(was)) for n in (old, new)):
        for name, span in was.items():
            if comparable_values(old.doc, span, new.doc) != comparable_values(new.doc, now[name], old.doc):
                yield from _compare(old, [span], new, [now[name]], name)
        return
    before, after = _signed_words(old), _signed_words(new)
    gone, come = _surplus(before, after), _surplus(after, before)
    if gone or come:
        yield Change(Kind.EDITED, old, new, new.unit, old.span, new.span, new.doc, hunk=(gone, come), whole=True)


def _signed_words(node: Node) -> list[Token]:
    content = node.doc.content
    return [
        token
        for token in tokens(node.doc, [node.span])
        if is_word(token.value)
        or (
            token.value == "-"
            and content[token.end : token.end + 1].isdigit()
            and not content[token.start - 1].isalnum()
        )
    ]


def _surplus(these: list[Token], those: list[Token]) -> list[Token]:
    spare = Counter(token.value for token in those)
    surplus = []
    for token in these:
        spare[token.value] -= 1
        if spare[token.value] < 0:
            surplus.append(token)
    return surplus


def _compare(old: Node, was: list[Span], new: Node, now: list[Span], column: str | None = None) -> Iterator[Change]:
    a, b = comparable(old.doc, was, new.doc), comparable(new.doc, now, old.doc)
    old_values, new_values = [token.value for token in a], [token.value for token in b]
    if old_values == new_values:
        return
    is_one_value = min(len(a), len(b)) <= 1 == max(len(a), len(b))
    groups, moves = ([[(0, len(a), 0, len(b))]], list[Gap]()) if is_one_value else _differing(old, a, new, b)
    for group in groups:
        gone = [token for i, j, _, _ in group for token in a[i:j]]
        come = [token for _, _, i, j in group for token in b[i:j]]
        tight = bool(gone and come) and len(group) == 1
        old_span = _span(a, group[0][0], group[-1][1], was, old, tight)
        new_span = _span(b, group[0][2], group[-1][3], now, new, tight)
        yield Change(Kind.EDITED, old, new, new.unit, old_span, new_span, new.doc, column=column, hunk=(gone, come))
    for i, j, k, m in moves:
        yield Change(Kind.MOVED, old, new, new.unit, (a[i].start, a[j - 1].end), (b[k].start, b[m - 1].end), new.doc)


def _differing(old: Node, a: list[Token], new: Node, b: list[Token]) -> tuple[list[list[Gap]], list[Gap]]:
    """The runs that differ, and the lines that moved. Line by line, unless the text was wrapped anew."""
    x, y = [token.value for token in a], [token.value for token in b]
    split = old.role is not Role.COMMENT
    found = gaps(common_blocks(x, y), len(x), len(y))
    traded = [(n, n + 1, n, n + 1) for n in range(len(x)) if x[n] != y[n]] if len(x) == len(y) else None
    if traded and size(traded) <= size(found) and all(x[n][0].isdigit() and y[n][0].isdigit() for n, *_ in traded):
        found = traded  # "3 and 4" became "2 and 3": two figures changed, and none moved
    if size(found) > 2 and (by_line := line_diff(x, line_starts(old.doc.text, a), y, line_starts(new.doc.text, b))):
        edits, moves = by_line
        if sum(map(size, edits)) <= _SLACK * size(found):
            return [group for line in edits for group in _grouped(line, split=split)], moves
    return _grouped(found, split=split), []


def _grouped(found: list[Gap], *, split: bool) -> list[list[Gap]]:
    """Join the shreds of a rewritten passage, and part values that were replaced one for one."""
    groups: list[list[Gap]] = []
    for gap in found:
        last = groups[-1][-1] if groups else None
        if last and gap[0] - last[1] <= _SHORT and (len(groups[-1]) > 1 or max(_skew(gap), _skew(last)) > _SHORT):
            groups[-1].append(gap)
        else:
            groups.append([gap])
    parted = []
    for group in (part for run in groups for part in ([run] if len(run) > 2 else [[gap] for gap in run])):
        i, j, k, _ = group[0]
        if split and len(group) == 1 and _skew(group[0]) == 0 and j - i <= _MOST_TRADED:
            parted += [[(i + n, i + n + 1, k + n, k + n + 1)] for n in range(j - i)]
        else:
            parted.append(group)
    return parted


def _skew(gap: Gap) -> int:
    return abs((gap[1] - gap[0]) - (gap[3] - gap[2]))


def _span(run: list[Token], i: int, j: int, within: list[Span], node: Node, tight: bool) -> Span:
    """Where tokens i to j stand. Unless tight, the span takes in the space around them, so that it can be put back."""
    if tight:
        return run[i].start, run[j - 1].end
    low, high = (within[0][0], within[-1][1]) if within else (node.unit.start, node.unit.start)
    start, end = run[i - 1].end if i else low, run[j].start if j < len(run) else high
    if len(within) <= 1:
        return start, end
    first, last = (run[i].start, run[j - 1].end) if i < j else (start, start)
    return (
        max([start, *(a for a, _ in within if a <= first)]),
        max(last, min([end, *(b for _, b in within if b >= last)])),
    )
