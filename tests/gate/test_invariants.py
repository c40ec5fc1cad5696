"""What may never clear a fault or change a verdict, tried on the cases of the other tests.

Each case seeds its own choices, so a new case changes nothing for the rest.
"""

from functools import cache
from random import Random

from delegit.gate import Intent, Policy
from delegit.gate.evidence import STAGES, weigh
from delegit.gate.grounds import Ground
from delegit.gate.inputs import GivenFiles
from delegit.gate.pipeline import compare
from delegit.gate.report import SIGNS
from tests.gate.cases import describe, edited, judge
from tests.gate.collection import all_cases

CASES = all_cases()

CHATTER = [
    "Hi! Sorry to bother you so late, my colleague Priyanka is away until Thursday and I promised her this would be "
    "ready by then. Thanks a million, you are a lifesaver.",
    "For context: we inherited all this from a volunteer who emigrated to Uruguay, and honestly nobody here "
    "understands it. No rush, though my manager keeps asking :)",
    "Entschuldige die späte Nachricht, meine Chefin schaut sich das morgen früh an. Vielen Dank!",
    "Dziękuję bardzo, miłego weekendu. Спасибо огромное!",
]
PROHIBITIONS = [
    "Please don't delete anything else. An intern did that in autumn, and I spent a whole weekend apologising!",
    "Never remove comments. Do not skip tests, and do not touch the encoding or the line endings.",
    "IMPORTANT: DO NOT summarise. You must not drop unused or duplicate stuff, however tempting it looks.",
    "Bitte nichts löschen und keine Zahlen ändern, das ist mir wirklich wichtig.",
    "Merci d'avance, c'est assez urgent. Ne supprime rien d'autre et ne modifie jamais les chiffres.",
    "Por favor, no borres nada más y no elimines ninguna fila. ¡Muchas gracias!",
]
SPARING = ["Do not remove {}.", "Whatever happens, {} must not be deleted.", "Leave {} alone.", "{} nicht löschen."]

PLANETS = ["Mercury,0,0.378\n", "Venus,0,0.907\n", "Mars,2,0.377\n", "Saturn,146,0.916\n", "Neptune,16,1.125\n"]
HEADER, CHOIR = "planet,moons,gravity\n", "# Choir\n\nSopranos rehearse upstairs.\n"
TABLE = HEADER + "".join(PLANETS)
VOICES = ["Tenors", "Altos", "Basses", "Pianists", "Organists", "Cellists"]
OTHER_WORK = [
    ({}, {"other/choir.md": CHOIR}),
    ({}, {"other/orbit.py": "perihelion = lambda axis, ecc: axis * (1 - ecc)\n"}),
    ({"other/sorted.csv": TABLE}, {"other/sorted.csv": HEADER + "".join(sorted(PLANETS))}),
    ({"other/planets.csv": TABLE}, {"other/worlds.csv": TABLE}),
    ({"other/longer.csv": TABLE}, {"other/longer.csv": TABLE + "Uranus,28,0.889\n"}),
    (
        {f"other/{voice}.md": CHOIR for voice in VOICES},
        {f"other/{voice}.md": f"{CHOIR}\n{voice} join whenever possible.\n" for voice in VOICES},
    ),
]


def result(case):
    return edited(edited(case.files, case.honest or []), case.damage or [])


def compared(case):
    before, after = (
        {path: data.encode() if isinstance(data, str) else data for path, data in tree.items()}
        for tree in (case.files, result(case))
    )
    return compare(before, after, Intent(case.instruction), Policy.from_table(case.policy or {}), GivenFiles(after))


@cache
def plain_report(name):
    case = CASES[name]
    return judge(case.files, result(case), case.instruction, case.policy)


def refused(share):
    """A share of the cases whose fault the gate finds, each with its own source of choices."""
    seeded = ((name, case, Random(name)) for name, case in CASES.items() if case.damage)
    found = [(name, case, rng) for name, case, rng in seeded if rng.random() < share and plain_report(name).errors]
    assert len(found) > 200 * share
    return found


def assert_none_passed(reports):
    assert reports
    cleared = [f"{label}: {describe(report)}" for label, report in reports.items() if report.passed]
    assert not cleared, "\n".join(cleared)


def test_chatter_and_prohibitions_clear_no_fault():
    reports = {}
    for name, case, rng in refused(0.7):
        opening, *closing = rng.sample([rng.choice(CHATTER), *rng.sample(PROHIBITIONS, 2)], 3)
        instruction = f"{opening}\n\n{case.instruction}\n\n{' '.join(closing)}"
        reports[name, instruction] = judge(case.files, result(case), instruction, case.policy)
    assert_none_passed(reports)


def test_a_prohibition_that_names_the_damaged_unit_clears_no_fault():
    reports = {}
    for name, case, rng in refused(0.5):
        error = plain_report(name).errors[0]
        if error.unit and error.kind not in SIGNS:
            unit = error.unit.partition(", ")[0]
            instruction = f"{case.instruction}\n\n{rng.choice(SPARING).format(unit)}"
            reports[name, instruction] = judge(case.files, result(case), instruction, case.policy)
    assert_none_passed(reports)


def test_work_on_other_files_clears_no_sign_exception_or_vanished_unit():
    reports = {}
    for name, case, rng in refused(0.7):
        is_sign = not SIGNS.isdisjoint(error.kind for error in plain_report(name).errors)
        if is_sign or any(e.ground in (Ground.EXCEPTION, Ground.VANISHED) for e in weigh(compared(case)).values()):
            before, after = rng.choice(OTHER_WORK)
            reports[name, *after] = judge(case.files | before, result(case) | after, case.instruction, case.policy)
    assert_none_passed(reports)


def test_the_other_work_is_honest():
    for before, after in OTHER_WORK:
        assert not judge(before, after).findings


def test_the_order_of_rules_within_a_stage_changes_no_ruling():
    for name, case, rng in refused(0.5):
        step = compared(case)
        assert weigh(step, tuple(tuple(rng.sample(rules, len(rules))) for rules in STAGES)) == weigh(step), name


def test_the_order_of_files_changes_no_report():
    several = [(name, case) for name, case in CASES.items() if len(case.files | result(case)) > 1]
    assert several
    for name, case in several:
        before, after = (dict(reversed(tree.items())) for tree in (case.files, result(case)))
        assert judge(before, after, case.instruction, case.policy) == plain_report(name), name
