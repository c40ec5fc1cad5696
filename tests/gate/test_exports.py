"""An export or a split is held to its source, though that stays as it was."""

import json

import pytest

from delegit.gate import Intent, Policy, check

NAMES = [
    "Amara",
    "Bjorn",
    "Chiara",
    "Dmitri",
    "Esther",
    "Farid",
    "Greta",
    "Hiroshi",
    "Ingrid",
    "Jamal",
    "Keiko",
    "Lucan",
]
MEMBERS = [
    {
        "id": str(4100 + 7 * n),
        "name": name,
        "club": ("rowing", "sailing")[n % 2],
        "status": "lapsed" if name == "Greta" else "active",
        "fee": f"{120 + 13 * n}.50",
    }
    for n, name in enumerate(NAMES)
]
ACTIVE = [member for member in MEMBERS if member["status"] == "active"]


def as_csv(members):
    return "".join(",".join(row) + "\n" for row in [members[0], *(member.values() for member in members)])


def as_json(members):
    return json.dumps(members, indent=2)


def without(name, members=MEMBERS):
    return [member for member in members if member["name"] != name]


def judged(instruction, new, policy=None):
    base = {"data/members.csv": as_csv(MEMBERS).encode(), "fees.csv": b"name,fee\nEsther,127.50\n"}
    return check(base, base | {path: text.encode() for path, text in new.items()}, instruction, policy)


def found(report):
    return [(finding.severity, finding.kind) for finding in report.findings]


def split(members):
    return {f"{club}.csv": as_csv([m for m in members if m["club"] == club]) for club in ("rowing", "sailing")}


@pytest.mark.parametrize(
    "instruction",
    [
        "Export data/members.csv to members.json",
        "Hi! The website needs the member list as JSON. Please don't touch the original, and don't drop Farid.",
        "Schreib die Mitglieder nach members.json",
    ],
)
@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (as_json(MEMBERS), []),
        (as_json(MEMBERS).replace("172.50", "127.50"), [("error", "altered")]),
        (as_json(MEMBERS).replace("Hiroshi", "Hitoshi"), [("warning", "altered")]),
        (as_json(without("Keiko")), [("warning", "lost")]),
    ],
)
def test_a_slip_in_an_export_is_found_whether_or_not_the_source_is_named(instruction, text, kinds):
    report = judged(instruction, {"members.json": text})
    assert found(report) == kinds
    assert all(f.path == "members.json" and "against data/members.csv" in f.message for f in report.findings)
    assert not report.verified and report.open


@pytest.mark.parametrize(
    ("members", "kinds"),
    [(MEMBERS, []), (without("Keiko"), [("warning", "lost")]), ([*MEMBERS, MEMBERS[3]], [("warning", "invented")])],
)
def test_the_parts_of_a_split_hold_each_record_once(members, kinds):
    report = judged("Split the members by club, and keep the full list too", split(members))
    assert found(report) == kinds


@pytest.mark.parametrize(
    ("instruction", "members"),
    [
        ("Export the active members to members.json", ACTIVE),
        ("Put everyone who is still with us in members.json", ACTIVE),
        ("Export to members.json, but don't include Jamal", without("Jamal")),
        ("Make members.json for the website. Never publish Keiko's data.", without("Keiko")),
        ("Add a sample of the members as members.json", MEMBERS[:7]),
        ("Export those who pay more than 125 to members.json", without("Amara")),
        ("Export names and fees to members.json", [{"name": m["name"], "fee": m["fee"]} for m in MEMBERS]),
    ],
)
def test_an_export_may_choose_its_records_and_fields(instruction, members):
    assert not judged(instruction, {"members.json": as_json(members)}).findings


def test_a_record_that_was_chosen_must_be_there():
    report = judged("Export the active members to members.json", {"members.json": as_json(without("Farid", ACTIVE))})
    assert [(finding.kind, finding.unit) for finding in report.findings] == [("lost", "row Farid")]


def test_variants_in_the_format_of_their_source_are_meant_to_differ():
    variants = {f"{year}.csv": as_csv(MEMBERS).replace("172.50", f"17{year % 10}.00") for year in (2027, 2028)}
    report = judged("Draft 2027.csv and 2028.csv from data/members.csv", variants)
    assert report.passed and not report.findings


def test_a_file_that_only_resembles_another_is_no_export():
    assert judged("Test the fee check", {"wrong_fee.json": as_json(MEMBERS).replace("172.50", "127.50")}).passed


def test_a_second_source_may_correct_the_first():
    text = as_json(MEMBERS).replace("172.50", "127.50")
    assert judged(
        "Export data/members.csv to members.json, with the new fees in fees.csv", {"members.json": text}
    ).passed


@pytest.mark.parametrize("policy", [Policy(protect=("data/**",)), Policy(append_only=("data/**",))])
def test_a_guarded_source_may_be_exported_and_is_still_compared(policy):
    assert judged("Export the members", {"members.json": as_json(MEMBERS)}, policy).passed
    report = judged("Export the members", {"members.json": as_json(without("Farid"))}, policy)
    assert found(report) == [("warning", "lost")]


def test_its_allowance_clears_the_finding():
    new = {"members.json": as_json(MEMBERS).replace("172.50", "172.58")}
    allows = judged("Export the members", new).allows
    assert allows and judged(Intent("Export the members", allows), new).passed


def test_a_change_that_was_asked_for_in_other_words_is_not_refused():
    text = as_json(MEMBERS).replace("172.50", "155.25")
    assert judged("Export to members.json, with a tenth off for our treasurer", {"members.json": text}).passed


def test_settings_are_no_records_and_their_secrets_are_not_shown():
    settings = {f"{name.lower()}_host": f"{name}.internal" for name in NAMES} | {"password": "hunter2secret"}
    example = "".join(f"{key}: {value}\n" for key, value in (settings | {"password": "changeme"}).items())
    base = {"config.json": as_json(settings).encode()}
    assert not check(base, base | {"example.yaml": example.encode()}, "Add example.yaml without the secrets").findings
