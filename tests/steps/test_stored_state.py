"""Stored state that someone has edited is never reported as a bug."""

import json

import pytest

from tests.steps.samples import ADD, DAMAGING

READERS = {
    "hooks.json": ("hook", "uninstall"),
    "plan.json": ("run", "--resume", "--dry-run"),
    "attempts/*/1-1.json": ("show",),
    "landing.json": ("gc", "--older-than", "9999"),
}


def variants(value):
    """The value with each part in turn given a wrong type."""
    yield from (wrong for wrong in (7, "x", [[]], None) if type(wrong) is not type(value))
    if isinstance(value, dict):
        yield from (value | {key: wrong} for key in value for wrong in variants(value[key]))
    elif isinstance(value, list) and value:
        yield from ([wrong] for wrong in variants(value[0]))


def with_unknown_keys(value):
    if isinstance(value, dict):
        return {key: with_unknown_keys(item) for key, item in value.items()} | ({"x": None} if value else {})
    return [*map(with_unknown_keys, value)] if isinstance(value, list) else value


@pytest.mark.parametrize("name", READERS)
def test_unknown_keys_are_passed_over_and_wrong_types_are_named_as_damage(shop, writes, plan, name):
    shop.delegit("run", *plan(ADD, retries=0), *writes(DAMAGING))
    shop.delegit("hook", "install")
    journal = {"version": 1, "branch": "refs/heads/main", "base": shop.head, "commit": shop.head, "stamps": {}}
    shop.write({".git/delegit/landing.json": json.dumps(journal)})
    (path,) = (shop.path / ".git/delegit").glob(name)
    stored = json.loads(path.read_text())
    for wrong in list(variants(stored))[::3]:
        shop.write({path: json.dumps(wrong)})
        result = shop.delegit(*READERS[name])
        assert result.code == 0 or (result.code == 2 and path.name in result.err), wrong
    shop.write({path: json.dumps(with_unknown_keys(stored))})
    assert shop.delegit(*READERS[name]).code == 0
