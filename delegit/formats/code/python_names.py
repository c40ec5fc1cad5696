"""What Python's own compiler front end says of a module. Nothing is run."""

from __future__ import annotations

import builtins
import re
import symtable
import warnings
from functools import lru_cache

from delegit.formats.model import Document

_LARGEST = 1_000_000  # characters
_MOST_SCOPES = 3_000  # in one scope: `get_symbols` searches them all for every name
_GIVEN = frozenset(dir(builtins)) | {"WindowsError", "reveal_type", "get_ipython", "display", "_"}


@lru_cache(maxsize=4)
def _table(text: str) -> symtable.SymbolTable | SyntaxError | None:
    if len(text) > _LARGEST:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return symtable.symtable(text, "module", "exec")
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return None


def syntax_error(doc: Document) -> int | None:
    """Where the module is broken. It may be for a newer Python, so the grammar must agree, except on indentation."""
    error = _table(doc.text)
    if not isinstance(error, SyntaxError) or not (doc.errors or isinstance(error, IndentationError)):
        return None
    return doc.start_of(error.lineno or 1)


def _undefined(doc: Document) -> set[str] | None:
    module = _table(doc.text)
    if not isinstance(module, symtable.SymbolTable) or re.search(r"import \*|globals\(\)[.\[]", doc.text):
        return None
    used, defined, scopes = set(), set(), [module]
    while scopes:
        scope = scopes.pop()
        scopes += (inner := scope.get_children())
        if len(inner) > _MOST_SCOPES:
            return None
        for symbol in scope.get_symbols():
            is_global = scope is module or (
                symbol.is_global() and not symbol.is_assigned() and not symbol.is_parameter()
            )
            if is_global and symbol.is_referenced():
                used.add(symbol.get_name())
            is_bound = symbol.is_assigned() or symbol.is_imported()
            if is_bound and (scope is module or symbol.is_declared_global() or symbol.is_imported()):
                defined.add(symbol.get_name())
    return {name for name in used - defined - _GIVEN if not name.startswith(("__", "."))}


def newly_undefined(before: Document | None, after: Document) -> dict[str, int]:
    """The names that the result uses and nowhere defines, and the base did not, each with its first use."""
    names = _undefined(after)
    known = _undefined(before) if before and names else set()
    found = {}
    for name in sorted(names - known) if names and known is not None else ():
        uses = (m.start() for m in re.finditer(rf"(?<![\w.]){name}\b(?!.*# *noqa)", after.text))
        if (at := next(uses, None)) is not None:
            found[name] = at
    return found
