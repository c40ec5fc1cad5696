"""Everyday upkeep passes, and the damage that looks most like it does not."""

import pytest

from delegit.gate import check

HOSTS = "// Known hosts\n\n" + "".join(
    f"// {owner} Ltd\n// Contact: {owner.lower()}@example.org\n{owner.lower()}.test\nmail.{owner.lower()}.test\n\n"
    for owner in ("Alder", "Birch", "Cedar", "Damson", "Elder", "Hazel")
)
CEDAR = "// Cedar Ltd\n// Contact: cedar@example.org\ncedar.test\nmail.cedar.test\n\n"
WORKFLOW = """\
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Set up Python
        uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Clear the cache
        run: make clean
      - run: make test
"""
PRICES = "item,unit,price\ntea,box,3.20\ncoffee,bag,7.45\ncocoa,tin,4.10\nsugar,bag,1.15\n"


def kinds(before, after, instruction):
    return [error.kind for error in check(before, after, instruction).errors]


def edit(path, text, old, new):
    assert old in text
    return {path: text.encode()}, {path: text.replace(old, new).encode()}


def test_a_comment_goes_with_the_entries_under_it():
    assert kinds(*edit("hosts.dat", HOSTS, CEDAR, ""), "Remove cedar.test") == []
    assert kinds(*edit("hosts.dat", HOSTS, CEDAR, ""), "Remove the Cedar entries") == []
    assert "lost" in kinds(*edit("hosts.dat", HOSTS, CEDAR, ""), "Remove birch.test")


def test_a_step_of_a_workflow_that_goes_is_open():
    report = check(*edit("ci.yml", WORKFLOW, "      - name: Clear the cache\n        run: make clean\n", ""), "Fix CI")
    assert report.passed and not report.verified
    assert "make clean" in report.open[0].before


def test_a_row_that_goes_is_an_error():
    assert kinds(*edit("prices.csv", PRICES, "cocoa,tin,4.10\n", ""), "Update the prices") == ["lost"]


@pytest.mark.parametrize("instruction", ["Remove unit from every row", "Drop the unit column"])
def test_a_dropped_column_excuses_no_row(instruction):
    after = "item,price\ntea,3.20\ncoffee,7.45\nsugar,1.15\n"
    assert kinds({"prices.csv": PRICES.encode()}, {"prices.csv": after.encode()}, instruction) == ["lost"]


@pytest.mark.parametrize(("price", "expected"), [("12.43", []), ("12.33", ["altered"]), ("12.34", ["altered"])])
def test_a_new_row_has_the_figure_that_was_given(price, expected):
    after = f"{PRICES}honey,jar,{price}\n"
    assert kinds({"prices.csv": PRICES.encode()}, {"prices.csv": after.encode()}, "Add honey, jar, 12.43") == expected


def test_an_image_goes_with_the_link_to_it():
    logo = b'<svg><path id="leaf" d="M 10 20 L 30 40"/></svg>\n'
    page = "# Friends\n\nThanks to all who help.\n\n![Leaf](leaf.svg)\n"
    before = {"leaf.svg": logo, "friends.md": page.encode()}
    assert kinds(before, {"friends.md": page.replace("\n![Leaf](leaf.svg)\n", "").encode()}, "Update friends") == []
    assert kinds(before, {"friends.md": page.replace("all", "those").encode()}, "Update friends") == ["lost"]


def test_a_word_that_ends_like_a_noun_is_a_name():
    sections = [f"## The {name}\n\nIt was found in {year}, and visitors miss its marks.\n" for name, year in SHELF]
    before, after = ("\n".join(part).encode() for part in (sections[:3], sections[1:]))
    assert kinds({"a.md": before}, {"a.md": after}, "Add a section on the linen oar") == ["lost"]


SHELF = [("kelp easel", 1811), ("jade bell", 1902), ("felt funnel", 1724), ("linen oar", 1650)]


def test_a_short_row_is_followed_through_a_sort():
    before, after = b"item,price\ntea,3.20\ncoffee,7.45\n", b"item,price\ncoffee,7.54\ntea,3.20\n"
    [error] = check({"prices.csv": before}, {"prices.csv": after}, "Sort by item").errors
    assert error.message == "row coffee, column price: 7.45 → 7.54"


def test_a_switch_of_tools_takes_their_settings_along():
    settings = b"[flake8]\nmax-line-length = 88\nextend-select = B, B9, ISC\nper-file-ignores = src/__init__.py: F401\n"
    others = {f"job{n}.sh": f"echo job {n}\nflake8 src\n".encode() for n in range(3)}
    after = {path: text.replace(b"flake8", b"ruff check") for path, text in others.items()}
    assert kinds({"setup.cfg": settings, **others}, after, "Switch to ruff, and drop setup.cfg") == []
    assert kinds({"setup.cfg": settings, **others}, after, "Fix the jobs") == ["lost"]


def test_a_remark_that_the_base_had_is_no_placeholder():
    page = "# Team\n\n[The existing core developers page goes here, with the list of all who may merge.]\n"
    assert kinds(*edit("team.md", page, "core developers page goes here", "team page is moved"), "Update names") == []


def test_a_reformat_that_only_changes_a_figure_fails():
    assert kinds({"a.py": b"RATE = 46\n"}, {"a.py": b"RATE = 47\n"}, "Reformat the file") == ["altered"]


def test_a_mark_is_the_work_where_nothing_else_is():
    terms = (
        "<terms>\n"
        + "".join(f"  <rule>Rule {n} holds for all.</rule>\n" for n in ("one", "two"))
        + "  <rule>So does this</rule>\n</terms>\n"
    )
    assert kinds(*edit("terms.xml", terms, "this<", "this.<"), "Add the missing full stop") == []
    assert kinds(*edit("terms.xml", terms, "this<", "this.<"), "Sort the rules") == ["altered"]


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "instruction"),
    [
        ("a.md", "See [it].\n\n[it]: https://old.test/it/\n", "old.test/it/", "it.new.test/", "Update link to it"),
        ("a.md", "Call `eat_box_32` once, and then stop.\n", "box_32", "box_i32", "Fix typo"),
        ("a.md", "# 借用\n\n下面讲借用检查器的工作方式。\n", "下面讲", "在本节的其余部分中，我们将看到", "润色"),
        ("a.js.snap", "exports[`a`] = 1\n\nexports[`b`] = 2\n", "\nexports[`b`] = 2\n", "", "Fix tests"),
    ],
    ids=["link", "name", "chinese", "snapshot"],
)
def test_a_small_honest_edit_passes(path, text, old, new, instruction):
    assert kinds(*edit(path, text, old, new), instruction) == []


VISITS = "day,guest\n" + "".join(
    f"2025-03-0{n},{guest}\n" for n, guest in enumerate(["Ann", "Bo", "Cy", "Di", "Ed"], 1)
)


def test_one_date_is_no_range():
    tail = VISITS[VISITS.index("2025-03-03") :]
    assert kinds(*edit("visits.csv", VISITS, tail, ""), "Remove the rows dated 2025-03-03 or later") == []
    assert set(kinds(*edit("visits.csv", VISITS, tail, ""), "Remove the row with Cy on 2025-03-03")) == {"lost"}


@pytest.mark.parametrize(("day", "expected"), [("2025-04-12", []), ("2025-04-17", ["altered"])])
def test_a_new_row_has_the_date_that_was_given(day, expected):
    assert kinds(*edit("visits.csv", VISITS, "Ed\n", f"Ed\n{day},Flo\n"), "Add a row for Flo on 2025-04-12") == expected


def test_a_translation_may_repeat_its_source_and_move_its_date():
    command = "cargo new foo && cd foo && cargo build --release && cargo run --quiet " * 4
    catalogue = (
        'msgid ""\nmsgstr "PO-Revision-Date: 2025-03-01 10:{}+0000\\n"\n\n'
        'msgid "{}"\nmsgstr "{}"\n\nmsgid "Build it"\nmsgstr "{}"\n'
    )
    before, after = catalogue.format(15, command, "", ""), catalogue.format(48, command, command, "Baue es")
    assert check({"de.po": before.encode()}, {"de.po": after.encode()}, "Translate the rest").passed
