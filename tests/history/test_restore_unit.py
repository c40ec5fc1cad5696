"""`delegit restore --unit NAME`."""

import pytest

from tests.history.stock import NEW, START, save, swapped, table, without

LOAD = "def load(path):\n    with open(path) as file:\n        return json.load(file)\n"
CLEAN = "def clean(rows):\n    return [row.strip() for row in rows if row]\n"
TOTAL = "def total(rows, rate):\n    subtotal = sum(row.price for row in rows)\n    return subtotal * rate\n"
SHOW = "class Printer:\n    def show(self, text):\n        print(text, file=sys.stderr)\n"
SEND = "def send(queue, message):\n    while queue.full():\n        queue.wait(5)\n    queue.put(message)\n"


def module(*parts, imports=("json", "sys")):
    return {"app.py": "".join(f"import {name}\n" for name in imports) + "\n\n" + "\n\n".join(parts)}


def test_one_of_several_lost_functions_comes_back_with_its_import_among_changed_neighbours(repo):
    repo.commit("Start", module(CLEAN, LOAD, TOTAL, SHOW))
    repo.commit("Remove load and total", module(CLEAN, SHOW, imports=["sys"]))
    edited = CLEAN.replace("if row]", "if row and not row.startswith('#')]")
    repo.commit("Skip comments, and add send", module(edited, SEND, SHOW, imports=["sys"]))
    assert repo.delegit("restore", "--unit", "load").code == 0
    assert repo.read("app.py") in (module(edited, *two, SHOW)["app.py"] for two in ((LOAD, SEND), (SEND, LOAD)))
    assert repo.delegit("check", "HEAD^!").code == 0 and "Delegit-Restore" not in repo.message()
    assert "nothing to restore" in repo.delegit("restore", "--unit", "load").out


def test_a_definition_comes_back_after_its_neighbours_were_reordered(repo):
    repo.commit("Start", module(LOAD, CLEAN, TOTAL, SHOW, SEND))
    bad = repo.commit("Add a.txt", module(LOAD, CLEAN, SHOW, SEND) | {"a.txt": "a\n"})
    repo.commit("Reorder the definitions", module(SEND, SHOW, CLEAN, LOAD))
    assert repo.delegit("restore", bad).code == 0
    assert (
        repo.read("app.py").replace(f"{TOTAL}\n\n", "").replace(f"\n\n{TOTAL}", "")
        == module(SEND, SHOW, CLEAN, LOAD)["app.py"]
    )
    assert TOTAL in repo.read("app.py")


@pytest.mark.parametrize("name", ["show", "Printer.show", "method Printer.show"])
def test_a_method_is_known_by_any_of_its_names(repo, name):
    rest = "\n    def close(self):\n        sys.stderr.flush()\n"
    repo.commit("Start", module(LOAD, SHOW + rest))
    repo.commit("Remove show", module(LOAD, "class Printer:" + rest))
    assert (repo.delegit("restore", "--unit", name).code, repo.read("app.py")) == (
        0,
        module(LOAD, SHOW + rest)["app.py"],
    )


def test_a_placeholder_goes_once_all_that_it_stood_for_is_back(repo):
    remark = "# ... rest of the functions unchanged ...\n"
    repo.commit("Start", module(LOAD, CLEAN, TOTAL, SHOW))
    repo.commit("Add a.txt", module(LOAD, CLEAN, remark, SHOW) | {"a.txt": "a\n"})
    assert repo.delegit("restore", "--unit", "total").code == 0
    assert repo.read("app.py") == module(LOAD, CLEAN, TOTAL, SHOW)["app.py"]


def test_a_section_comes_back_whole(repo):
    sections = [
        f"## {name}\n\nAbout {name.lower()}: see page {n}.\n" for n, name in enumerate(["Use", "Set up", "Help"])
    ]
    repo.commit("Start", {"a.md": "\n".join(sections)})
    repo.commit("Remove the section Set up", {"a.md": "\n".join(sections[::2])})
    assert (repo.delegit("restore", "--unit", "Set up").code, repo.read("a.md")) == (0, "\n".join(sections))


@pytest.mark.parametrize(
    ("name", "lost", "price"), [("rope", ["winch"], "26.35"), ("kettle", ["winch", "rope"], "23.65")]
)
def test_only_the_named_record_is_mended_whether_it_was_lost_or_altered(repo, good, name, lost, price):
    save(repo, "Add the lantern row", swapped(without([*START, NEW[0]], "rope", "winch"), "23.65", "26.35"))
    assert repo.delegit("restore", "--unit", name).code == 0
    assert repo.read("stock.csv") == table(swapped(without([*START, NEW[0]], *lost), "23.65", price))


@pytest.mark.parametrize(
    ("name", "said"),
    [("keel", "No commit"), ("load", "2 units"), ("total", "became function cost"), ("show", "has to come back first")],
)
def test_what_cannot_be_meant_or_placed_is_said(repo, name, said):
    repo.commit("Start", module(LOAD, CLEAN, TOTAL, SHOW) | {"b.py": module(LOAD, SEND)["app.py"]})
    tip = repo.commit(
        "Remove load and Printer, and rename total",
        module(CLEAN, TOTAL.replace("def total", "def cost")) | {"b.py": module(SEND)["app.py"]},
    )
    result = repo.delegit("restore", "--unit", name)
    assert result.code and repo.head == tip and said in result.out + result.err


def settings(entries):
    return {"site.js": "export default {\n" + "".join(f"  {entry},\n" for entry in entries) + "};\n"}


ENTRIES = ["title: 'Harbour stores and chandlery'", "hours: 'Nine until five on weekdays'", "phone: '0117 496 0123'"]


@pytest.mark.parametrize("neighbour", ["theme", "...shared"])
@pytest.mark.parametrize("lost", [0, 2])
def test_an_entry_comes_back_with_one_comma(repo, neighbour, lost):
    start = [ENTRIES[0], "...defaults", ENTRIES[1], "...extras", ENTRIES[2]]
    repo.commit("Start", settings(start))
    kept = [entry for entry in start if entry != ENTRIES[lost]]
    bad = repo.commit("Add a.txt", settings(kept) | {"a.txt": "a\n"})
    repo.commit("Add an entry", settings([*kept[:-1], neighbour, kept[-1]]))
    repo.delegit("restore", bad)
    lines = repo.read("site.js").splitlines()[1:-1]
    assert sorted(lines) == sorted(f"  {entry}," for entry in (*start, neighbour))


def test_a_rewritten_default_export_or_key_is_not_doubled(repo):
    repo.commit("Start", settings(ENTRIES))
    bad = repo.commit("Add a.txt", settings(["title", "theme"]) | {"a.txt": "a\n"})
    repo.delegit("restore", "--partial", bad)
    assert repo.read("site.js").count("export default") == repo.read("site.js").count("title") == 1
