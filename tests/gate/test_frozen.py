"""What the gate takes and answers behaves as a frozen dataclass does."""

import pickle
from dataclasses import FrozenInstanceError, asdict, field, replace

import pytest

from delegit.frozen import Frozen
from delegit.gate import Finding, Intent, Policy, Rule


def test_values_compare_hash_and_print_by_their_fields():
    intent = Intent("Sort", scope=("a.csv",))
    assert intent == Intent(instruction="Sort", allow=(), scope=("a.csv",)) != Intent("Sort")
    assert intent != ("Sort", (), ("a.csv",), "")
    assert len({intent, Intent("Sort", (), ("a.csv",))}) == 1
    assert repr(intent) == "Intent(instruction='Sort', allow=(), scope=('a.csv',), claim='')"


def test_the_functions_of_dataclasses_and_pickle_take_them():
    policy = Policy(rules=(Rule(("*.md",), severity={"lost": "off"}),))
    assert pickle.loads(pickle.dumps(policy)) == policy
    assert replace(policy, ignore=("*.log",)) == Policy(("*.log",), rules=policy.rules)
    assert asdict(policy)["rules"][0]["severity"] == {"lost": "off"}


def test_a_value_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Intent().instruction = "Drop it all"
    with pytest.raises(FrozenInstanceError):
        del Intent().instruction


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (("error", "lost"), {}),
        (("error", "lost"), {"mesage": "gone"}),
        (("error", "lost", "gone"), {"kind": "lost"}),
        (("error", "lost", "gone"), {"colour": "red"}),
        (("x",) * 20, {}),
    ],
)
def test_a_missing_unknown_or_repeated_field_is_an_error(args, named):
    with pytest.raises(TypeError, match="Finding takes severity, kind, message"):
        Finding(*args, **named)


def test_factories_hidden_fields_and_identity():
    class Account(Frozen, eq=False):
        name: str
        keys: list = field(default_factory=list, repr=False)

    one, other = Account("a"), Account("a")
    assert one != other and len({one, other}) == 2
    assert one.keys == [] and one.keys is not other.keys
    assert repr(one).endswith("Account(name='a')")
