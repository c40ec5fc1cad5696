"""An accident stands alone, and work comes with its like."""

import json
import re
from pathlib import Path

import pytest

from delegit.gate.evidence.clues import CLUES
from delegit.tuning import TUNING
from tests.gate.cases import describe, judge

TANKS = [
    ("Amber", "reef", 240, "2.4 GHz"),
    ("Basalt", "kelp", 610, "5 GHz"),
    ("Coral", "reef", 385, "2.4 GHz"),
    ("Dune", "river", 120, "5 GHz"),
    ("Estuary", "river", 455, "5 GHz"),
    ("Fjord", "kelp", 790, "2.4 GHz"),
    ("Grotto", "reef", 175, "5 GHz"),
    ("Haven", "reef", 530, "5 GHz"),
]
TABLE = "tank,habitat,litres,link\n" + "".join(",".join(map(str, tank)) + "\n" for tank in TANKS)
CARDS = "".join(
    f"TANK {name}\n  habitat {habitat}\n  litres {litres}\n  LINK {link}\n\n" for name, habitat, litres, link in TANKS
)
WORKFLOW = """\
name: Checks
jobs:
  lint:
    steps:
      - name: Fetch
        run: git fetch --depth 50
      - name: Warm the cache
        run: ./warm --quiet
      - name: Lint
        run: oldlint src
      - name: Report
        run: oldlint --summary
"""


def messages(report):
    return " | ".join(error.message for error in report.errors)


def test_the_manual_lists_every_clue_with_its_points():
    manual = (Path(__file__).parents[2] / "docs" / "gate.md").read_text(encoding="utf-8")
    listed = {name: int(points) for name, points in re.findall(r"(?m)^\| ([a-z ]+) \| ([-+]\d+) \|", manual)}
    assert listed == TUNING.points
    assert listed.keys() == CLUES.keys()
    assert f"**{TUNING.stray} points**" in manual


def test_an_order_to_drop_a_field_does_not_cover_the_record_that_has_it():
    order = "Nobody reads the LINK lines any more, so please strip LINK from every tank. Don't touch anything else!"
    stripped = re.sub(r"  LINK .*\n", "", CARDS)
    assert judge({"tanks.crd": CARDS}, {"tanks.crd": stripped}, order).passed
    report = judge({"tanks.crd": CARDS}, {"tanks.crd": re.sub(r"TANK Dune\n.*\n.*\n\n", "", stripped)}, order)
    assert "Dune" in messages(report), describe(report)


def test_what_is_to_be_kept_in_another_file_may_leave():
    order = "Take the LINK lines out of tanks.crd, and keep the LINK values in links.csv."
    links = "tank,link\n" + "".join(f"{name},{link}\n" for name, *_, link in TANKS)
    report = judge({"tanks.crd": CARDS}, {"tanks.crd": re.sub(r"  LINK .*\n", "", CARDS), "links.csv": links}, order)
    assert report.passed, describe(report)


def test_a_value_that_breaks_a_mapping_is_refused():
    order = "Could you swap the habitat names for our usual codes? Thanks"
    coded = TABLE.replace("reef", "RF").replace("kelp", "KP").replace("river", "RV")
    assert judge({"tanks.csv": TABLE}, {"tanks.csv": coded}, order).passed
    report = judge({"tanks.csv": TABLE}, {"tanks.csv": coded.replace("Coral,RF", "Coral,KP")}, order)
    assert "Coral" in messages(report), describe(report)


def test_a_figure_copied_wrongly_into_a_side_file_is_refused():
    order = "Sort the tanks by habitat, and save their present volumes in volumes.json in case we need them."
    header, *rows = TABLE.splitlines(keepends=True)
    after = {"tanks.csv": header + "".join(sorted(rows, key=lambda row: row.split(",")[1]))}
    volumes = json.dumps({name: litres for name, _, litres, _ in TANKS}, indent=1)
    assert judge({"tanks.csv": TABLE}, after | {"volumes.json": volumes}, order).passed
    report = judge({"tanks.csv": TABLE}, after | {"volumes.json": volumes.replace("455", "465")}, order)
    assert "465 where the base has 455" in messages(report), describe(report)


def test_neighbouring_figures_that_trade_places_in_a_conversion_are_refused():
    pumps = [(f"P{n}x", 11 + 7 * n, 205 + 13 * n, 3010 + 29 * n) for n in range(8)]
    before = {"pumps.csv": "pump,head,flow,rpm\n" + "".join(",".join(map(str, pump)) + "\n" for pump in pumps)}
    text = "".join(f"PUMP {name} {head} {flow} {rpm}\n" for name, head, flow, rpm in pumps)
    order = "Convert pumps.csv to the controller's format, as pumps.dat"
    assert judge(before, {"pumps.dat": text}, order).passed
    assert not judge(before, {"pumps.dat": text.replace("39 257", "257 39")}, order).passed


def test_a_person_may_rework_a_job_under_a_short_message():
    after = WORKFLOW.replace("depth 50", "tags").replace("--quiet", "--all --jobs 4")
    report = judge({"ci.yml": WORKFLOW}, {"ci.yml": after.replace("oldlint", "newlint")}, "ci: move to newlint")
    assert report.passed and not report.verified, describe(report)


@pytest.mark.parametrize(("order", "passes"), [("Remove the sorting marks", True), ("Fix the volumes", False)])
def test_comments_of_one_form_go_under_an_order_of_removal(order, passes):
    plain = "# Tanks of the east wing\n" + "".join(f"{name} = {litres}\n" for name, _, litres, _ in TANKS)
    marked = re.sub(r"(?m)^(\w+) =", lambda match: f"# was {len(match[1])}th\n{match[0]}", plain)
    report = judge({"tanks.toml": marked}, {"tanks.toml": plain}, order)
    assert report.passed == passes, describe(report)


def test_names_paired_by_arrows_are_verified_only_as_paired():
    before = {"area.lean": "def area (a b : Nat) := a * b\n\ndef rim (a b : Nat) := 2 * (a + b)\n"}
    renamed = re.sub(r"\bb\b", "depth", re.sub(r"\ba\b", "width", before["area.lean"]))
    order = "Rename `a`/`b` → `width`/`depth`"
    assert judge(before, {"area.lean": renamed}, order).verified
    assert not judge(before, {"area.lean": renamed.replace("width * depth", "width * width")}, order).verified


def test_a_split_with_an_empty_part_is_verified():
    records = [{"tank": name, "habitat": habitat} for name, habitat, *_ in TANKS]
    parts = {
        f"{habitat}.json": json.dumps([record for record in records if record["habitat"] == habitat], indent=1)
        for habitat in ("reef", "kelp", "river", "polar")
    }
    order = "Split tanks.json into reef.json, kelp.json, river.json and polar.json"
    report = judge({"tanks.json": json.dumps(records, indent=1)}, parts, order)
    assert report.verified, describe(report)
