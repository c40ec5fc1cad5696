"""A file changed in a way that the policy or the step's scope forbids, or that cannot be examined."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename

from delegit.diff.changes import Kind
from delegit.formats.model import Role
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.inputs import EXECUTABLE, LINK, REGULAR, SUBMODULE
from delegit.gate.instruction import stems
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, error_if
from delegit.paths import matches

_MODES = {REGULAR: "a plain file", EXECUTABLE: "executable", LINK: "a link", SUBMODULE: "a submodule"}


def protected(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """No instruction or allowance waives a protected path."""
    if any(path and matches(path, step.policy.protect) for path in (file.base_path, file.path)):
        yield Sign("protected", "the policy protects this path")


def out_of_scope(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A step may create files anywhere, and change only those that it was given."""
    scope = step.intent.scope
    if scope and file.base_path is not None and not matches(file.base_path, scope, anchored=True):
        yield Sign(
            "scope", "changed, and is not among the step's paths", changes=step.by_path.get(file.name, ()), patches=()
        )


def unchecked(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """What could not be examined never passes silently. A new file has nothing to lose."""
    if file.examined == "unchecked":
        yield Sign("unchecked", f"not checked: {file.note}", severity=error_if(file.old))


def mode(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A script lost its executable bit, or a file became a link."""
    if file.old and file.new and file.old.mode != file.new.mode and not step.instruction.asks_for("mode", file.name):
        is_script = file.new.mode == EXECUTABLE and file.new.data.startswith(b"#!")
        was, now = (_MODES.get(version.mode, oct(version.mode)) for version in (file.old, file.new))
        yield Sign("mode", f"was {was} and is now {now}", severity=error_if(not is_script))


def append_only(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """New entries may stand anywhere, since a changelog grows at the top. The old ones stay as they are."""
    if file.base_path is None or not matches(file.base_path, step.policy.append_only):
        return
    changes = step.by_path.get(file.base_path, [])
    spoilt = [
        c for c in changes if c.kind is Kind.MOVED or (c.before and c.old and c.role is not Role.HEADER and c.old_words)
    ]
    if spoilt or file.path != file.base_path or (file.examined == "identity" and not file.same_bytes):
        what = (spoilt and spoilt[0].label) or "the file"
        yield Sign("append-only", f"the file is append-only, and {what} was changed or removed", changes=spoilt)


def opaque(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A file that is compared by identity alone: it may change where there is room, but not vanish unasked."""
    if file.before is not None and file.new is not None and file.after is None:
        yield Sign("encoding", "was readable and no longer is", changes=step.by_path.get(file.name, ()), patches=())
    if file.examined != "identity" or file.old is None or (file.new and LINK in {file.old.mode} ^ {file.new.mode}):
        return
    if file.new is not None and not file.new.data:
        yield Sign("truncated", "the file was emptied")
        return
    name, orders = basename(file.name), step.instruction.orders
    is_named = any(clause.names_path(file.name) or stems([name]) & clause.stems for clause in orders)
    if file.new is not None:
        is_stray = not is_named and not any(rulings[change].ground is Ground.NONE for change in step.changes)
        severity = error_if(is_stray and step.rearranged)
        yield Sign("unchecked", f"{file.note} changed; its content was not compared", severity=severity)
    elif not is_named and not any(name in line.text for other in step.files for line in step.lost_lines(other)):
        yield Sign("lost", f"{file.note} was deleted", severity=error_if(not step.has_new_files))
