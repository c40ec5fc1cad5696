"""Damage to a file as a whole: whether it lasts, and the file without it."""

from __future__ import annotations

from dataclasses import replace

from delegit import gate
from delegit.formats.model import Storage
from delegit.formats.registry import read
from delegit.formats.storage import decode
from delegit.gate import EXECUTABLE, REGULAR, File, Intent, Policy
from delegit.repair.mends import FileFault, Unclear
from delegit.repair.saving import saved

STORAGE_KINDS = ("line-ends", "encoding")
_QUOTING = ("lost", "altered", "invented", "incomplete")  # from a reviewer, these have a quotation and no place
WHOLE_FILE_KINDS = ("scope", "protected")
"""Here every change to the file is damage."""


def lasts(fault: FileFault, file: File, policy: Policy) -> bool:
    """Whether a later version of the file still has the fault."""
    old, kind, path = fault.old, fault.finding.kind, fault.path
    if old is None or file == fault.new:
        return True
    if kind == "mode":
        return file.mode != old.mode
    if kind in WHOLE_FILE_KINDS:
        return file.data != old.data
    if kind in STORAGE_KINDS and _changed_storage(fault):
        return _aspect(kind, _storage(file, old)) != _aspect(kind, _storage(old))
    if kind == "syntax":
        was, now = (read(path, version.data) for version in (old, file))
        return was is not None and now is not None and len(now.errors) > len(was.errors)
    if kind in _QUOTING and fault.new is not None and (text := decode(file.data)):
        wrong, right = (
            (quote or "").strip().removesuffix("…") for quote in (fault.finding.after, fault.finding.before)
        )
        if wrong or right:
            return wrong in text[0] if wrong else right not in text[0]
    errors = gate.check({path: old}, {path: file}, Intent(), policy).errors
    if fault.new is None:  # the file is back; what counts is whether most of it is
        return any(error.kind in ("lost", "truncated") for error in errors)
    return any((error.kind, error.unit) == (kind, fault.finding.unit) for error in errors)


def without(fault: FileFault, file: File | None) -> File | None:
    """The file with the fault undone and all else kept."""
    old, kind = fault.old, fault.finding.kind
    if old is not None and old.unread:
        raise Unclear(f"cannot be undone, since {old.unread}")
    if old is not None and file is not None:
        if kind == "mode" and {old.mode, file.mode} == {REGULAR, EXECUTABLE}:
            return replace(file, mode=old.mode)
        if kind in STORAGE_KINDS and _changed_storage(fault) and (now := decode(file.data, _storage(old))):
            was = _storage(old)
            storage = (
                now[1]._replace(newline=was.newline) if kind == "line-ends" else was._replace(newline=now[1].newline)
            )
            return replace(file, data=saved(now[0], storage, old.data if kind == "line-ends" else file.data))
    if fault.new is not None and kind not in (*WHOLE_FILE_KINDS, "mode"):
        raise Unclear("did damage that cannot be told apart from the rest of its edit")
    if (file and file.data) != (fault.new and fault.new.data):
        raise Unclear("changed the file as a whole, and it has been edited since")
    return old


def _storage(file: File | None, like: File | None = None) -> Storage:
    decoded = decode(file.data, _storage(like)) if file else None
    return decoded[1] if decoded else Storage()


def _aspect(kind: str, storage: Storage) -> object:
    return storage.newline if kind == "line-ends" else (storage.encoding, storage.bom)


def _changed_storage(fault: FileFault) -> bool:
    kind = fault.finding.kind
    return _aspect(kind, _storage(fault.old)) != _aspect(kind, _storage(fault.new, fault.old))
