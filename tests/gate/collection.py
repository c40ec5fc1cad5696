"""Every case that the gate's tests declare with `each`."""

from importlib import import_module
from pathlib import Path


def _declared(module):
    marks = (mark for test in vars(module).values() for mark in getattr(test, "pytestmark", ()))
    return (half.values[0].__self__ for mark in marks if mark.args[:1] == ("half",) for half in mark.args[1])


def all_cases():
    """By a name such as `data/sort`."""
    stems = sorted({path.stem for path in Path(__file__).parent.glob("test_*.py")} - {"test_invariants"})
    return {
        f"{stem.removeprefix('test_')}/{case.name}": case
        for stem in stems
        for case in _declared(import_module(f"tests.gate.{stem}"))
    }
