"""Words that are each common in a file point at a place only together."""

from itertools import product

from delegit.gate import check

NAMES = [f"{a} {b}" for a, b in product(("Red", "Grey", "Tall", "Old"), ("Mill", "Barn", "Forge", "Quay"))]
ENTRIES = [
    f"2024-05-{10 + n} {name}\n    Expenses:Rent    ${40 + 3 * n}.50\n    Assets:Cash\n\n"
    for n, name in enumerate(NAMES)
]
ORDER = "Remove the transaction with Grey Barn on 2024-05-15"
PAGES = [
    f"## The {name.lower()}\n\nThe {name.lower()} stands by the river, and its roof was mended last spring.\n\n"
    for name in NAMES
]


def judged(name, before, after, instruction):
    return check({name: "".join(before).encode()}, {name: "".join(after).encode()}, instruction)


def test_a_payee_and_a_date_name_one_record():
    after = ENTRIES[:5] + ENTRIES[6:]
    assert judged("a.ledger", ENTRIES, after, ORDER).verified
    assert not judged("a.ledger", ENTRIES, after[:8] + after[9:], ORDER).passed
    assert not judged("a.ledger", ENTRIES, [after[0].replace("2024", "2021"), *after[1:]], ORDER).passed


def test_a_section_that_shares_a_word_with_the_named_one_stays():
    order = 'Remove the section "The grey barn"'
    assert judged("a.md", PAGES, PAGES[:5] + PAGES[6:], order).passed
    assert not judged("a.md", PAGES, PAGES[:5] + PAGES[6:7] + PAGES[8:], order).passed


def test_replacing_a_phrase_leaves_its_words_elsewhere():
    after = [page.replace("grey barn", "blue shed") for page in PAGES]
    assert judged("a.md", PAGES, after, 'Replace "grey barn" with "blue shed" throughout').passed


def test_an_order_to_correct_something_does_not_give_it_up():
    assert not judged("a.md", PAGES, PAGES[:5] + PAGES[6:], "Correct the season of the grey barn to autumn").passed


def test_a_remark_in_place_of_the_new_record_is_refused():
    after = [*ENTRIES, "; ... remaining transactions unchanged ...\n"]
    assert [error.kind for error in judged("a.ledger", ENTRIES, after, "Add June's rent").errors] == ["placeholder"]


def test_replacing_a_phrase_gives_up_no_section():
    order = 'Replace "grey barn" with "blue shed" throughout'
    assert not judged("a.md", PAGES, PAGES[:5] + PAGES[6:], order).passed


def test_a_function_with_a_like_name_stays():
    code = [
        f"def {name.lower().replace(' ', '_')}_rent(days):\n    return days * {n + 2}\n\n\n"
        for n, name in enumerate(NAMES)
    ]
    order = "Delete the unused function grey_barn_rent"
    assert judged("rents.py", code, code[:5] + code[6:], order).passed
    assert not judged("rents.py", code, code[:5] + code[6:9] + code[10:], order).passed
