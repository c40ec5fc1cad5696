"""What differs between two versions of a file, before the gate judges any of it."""

from delegit.diff.match import align
from delegit.diff.unit_diff import differences
from delegit.gate.policy import Policy
from delegit.gate.reading import touched_files
from tests.formats.fuzzing import check_document


def changes(path, before, after):
    old, new = (version.encode() if isinstance(version, str) else version for version in (before, after))
    assert old != new
    (file,) = touched_files({path: old}, {path: new}, Policy())
    for doc in file.before, file.after:
        assert not doc.errors and not doc.fallback
        check_document(doc)
    return differences(align([file.before], [file.after]))
