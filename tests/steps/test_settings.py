"""A step cannot change what the gate checks, unless an allowance says so."""

import pytest

from tests.steps.samples import NOTES, ONCE

CONFIG = 'protect = ["LICENSE"]\n\n[run]\ncheck = ["true"]\n'
LOOSER = {
    "ignore": {".delegit.toml": 'ignore = ["*.csv"]\n' + CONFIG},
    "floor": {".delegit.toml": "floor = 0\n" + CONFIG},
    "severity": {".delegit.toml": 'severity = { lost = "off", settings = "off" }\n' + CONFIG},
    "rule": {".delegit.toml": CONFIG + '[[rule]]\npaths = ["*.csv"]\ngenerated = true\n'},
    "check": {".delegit.toml": 'protect = ["LICENSE"]\n'},
    "deleted": {".delegit.toml": None},
    "attributes": {".gitattributes": "*.csv linguist-generated\n"},
    "nested attributes": {"data/.gitattributes": "* linguist-generated=true\n"},
}
ASKED = "Change .delegit.toml and .gitattributes as needed, or delete them"


@pytest.fixture(autouse=True)
def configured(shop):
    shop.commit("Start", {".delegit.toml": CONFIG})


def settings(fields):
    return [finding["severity"] for finding in fields["findings"] if finding["kind"] == "settings"]


@pytest.mark.parametrize("edit", LOOSER.values(), ids=LOOSER)
def test_no_instruction_or_blanket_allowance_loosens_the_gate(shop, edit):
    shop.write(edit)
    assert settings(shop.delegit("check", "-m", ASKED, "--allow", "**", "--json").json) == ["error"]
    assert settings(shop.delegit("check", "--allow", f"settings:{next(iter(edit))}", "--json").json) == []


@pytest.mark.parametrize(
    "edit",
    [{".delegit.toml": 'append_only = ["*.md"]\n' + CONFIG}, {"notes.md": f"<!-- @generated -->\n{NOTES}"}],
    ids=["stricter", "mark in a file"],
)
def test_other_changes_are_errors_for_a_delegate_and_warnings_for_a_person(shop, writes, edit):
    (attempt,) = shop.delegit("run", ASKED, *ONCE, *writes(edit), "--json").json["steps"][0]["attempts"]
    assert (attempt["landed"], settings(attempt)) == (False, ["error"])
    shop.write(edit)
    assert settings(shop.delegit("check", "-m", ASKED, "--json").json) == ["warning"]


def test_comments_and_other_attributes_are_no_change(shop):
    shop.write({".delegit.toml": f"# Ours\n{CONFIG}", ".gitattributes": "*.sh text eol=lf\n"})
    assert settings(shop.delegit("check", "--json").json) == []


@pytest.mark.parametrize("way", ["allow", "accept"])
def test_once_allowed_it_passes_every_later_check(shop, writes, way):
    start, allow = shop.head, ("--allow", "settings") * (way == "allow")
    result = shop.delegit("run", "Ignore *.csv in .delegit.toml", *allow, *writes(LOOSER["ignore"]))
    assert result.code == 0 if allow else (result.code, shop.delegit("accept").code) == (1, 0)
    shop.commit("Add a note", {"a.txt": "A note.\n"})
    assert [shop.delegit(*args).code for args in (("check", start, "HEAD"), ("log", f"{start}.."))] == [0, 0]


def test_the_base_can_switch_the_finding_off(shop):
    shop.commit("Relax", {".delegit.toml": 'severity = { settings = "off" }\n'})
    shop.write(LOOSER["attributes"])
    assert settings(shop.delegit("check", "--json").json) == []
