"""A program that saves the same data in its own way changes nothing, and hides no change."""

import pytest

from tests.formats.changes import changes

ISO = ("2024-03-05", "2024-11-23", "2025-01-09")
SHARED = "base: &base\n  retries: 3\n  ports: &ports [80, 443]\nprod:\n  <<: *base\n  open: *ports\n  name: Tern\n"
EXPANDED = "base:\n  ports: &id1 [80, 443]\n  retries: 3\n"
EXPANDED += "prod:\n  name: Tern\n  open: [80, 443]\n  ports: *id1\n  retries: 3\n"
TABLES = 'owner.name = "Al"\ndock = {x = 1}\n[[boat]]\nname = "Tern"\n[boat.hull]\nm = 9\n[[boat]]\nname = "Gull"\n'
INLINE = 'boat = [{name = "Tern", hull = {m = 9}}, {name = "Gull"}]\n[owner]\nname = "Al"\n[dock]\nx = 1\n'


def table(*cells):
    return "name,joined\n" + "".join(f"{name},{cell}\n" for name, cell in zip(("Al", "Bo", "Cy"), cells, strict=True))


def notebook(source):
    return f'{{"cells": [{{"cell_type": "code", "source": {source}}}]}}'


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.csv", table(*ISO), table("3/5/2024", "11/23/2024", "1/9/2025")),
        ("a.csv", table(*ISO), table("05.03.24", "23.11.24", "09.01.25")),
        ("a.csv", table(*ISO), table("05-Mar-2024", "23-Nov-2024", "09-Jan-2025")),
        ("a.csv", table(*ISO), table(*(f"{day} 00:00:00" for day in ISO))),
        ("a.csv", table("05/03/2024", "23/11/2024", "09/01/2025"), table(*ISO)),
        ("a.csv", table("9:05", "13:00", ""), table("09:05:00 AM", "01:00:00 PM", "")),
        ("a.csv", table(".5", "-.25", "1"), table("0.5", "-0.25", "1.0")),
        ("a.yaml", SHARED, EXPANDED),
        ("a.yaml", EXPANDED, SHARED),
        ("a.toml", TABLES, INLINE),
        ("a.toml", INLINE, TABLES),
        ("a.ipynb", notebook(r'"if a:\n  b\\n\n\n1"'), notebook(r'["if a:\n", "  b\\n\n", "\n", "1"]')),
    ],
)
def test_the_same_data_is_no_change(path, before, after):
    assert changes(path, before, after) == []


@pytest.mark.parametrize(
    ("path", "before", "after", "place"),
    [
        ("a.csv", table(*ISO), table("3/5/2024", "11/23/2024", "9/1/2025"), "Cy"),
        ("a.csv", table(*ISO), table("11/23/2024", "3/5/2024", "1/9/2025"), "Al"),
        ("a.csv", table(*ISO), table("3/5/2024", "11/23/2024", ISO[2]), "Al"),
        ("a.csv", table("05/03/2024", "02/11/2024", ""), table("2024-05-03", "2024-02-11", ""), "Al"),
        ("a.csv", table("05/03/2024", "23/11/2024", ""), table("3/5/2024", "11/23/2024", ""), "Al"),
        ("a.csv", table("2024-03-05 09:30", "", ""), table("2024-03-05", "", ""), "Al"),
        ("a.yaml", SHARED, EXPANDED[:-2] + "4\n", "retries"),
        ("a.yaml", SHARED, EXPANDED.replace("open: [80, 443]", "open: [443, 80]"), "open"),
        ("a.yaml", SHARED, SHARED.replace("  <<: *base\n", ""), "<<"),
        ("a.yaml", "a: &x 1\nb: 2\nc: *x\n", "a: 1\nb: &x 2\nc: *x\n", "key a"),
        ("a.toml", TABLES, INLINE.replace("m = 9", "m = 8"), "m"),
        ("a.toml", TABLES, INLINE.replace("[dock]", "[quay]"), "dock"),
    ],
)
def test_a_change_shows_among_other_spellings(path, before, after, place):
    assert any(place in (change.label or "") for change in changes(path, before, after))


def test_aliases_of_aliases_are_not_expanded():
    levels = "".join(f"k{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    assert changes("a.yaml", f"k0: &a0 x\n{levels}", f"k0: &b0 x\n{levels.replace('a', 'b')}") == []
