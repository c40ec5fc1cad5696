import json
from pathlib import Path
from random import Random

import pytest

from delegit.bench.faults import KINDS
from delegit.bench.planting import plant
from delegit.formats.registry import read
from delegit.gate import Policy
from tests.formats.office.packages import archive, excel_parts, inline, paragraph, word_parts

SAMPLES = sorted((Path(__file__).parents[1] / "formats/samples").iterdir())
CODE = "".join(f"def step_{n}(x):\n    return x == {n}  # a == 7\n\n\n" for n in range(8))


def planted(path, before, after, seeds=range(12)):
    return [plant({path: (before, after)}, Policy(), Random(seed)) for seed in seeds]


def test_each_kind_is_planted_in_code_away_from_the_change():
    after = CODE.replace("x == 0", "x == 100")
    faults = planted("a.py", CODE.encode(), after.encode(), range(30))
    assert {fault.kind for fault, _ in faults} == set(KINDS)
    for fault, data in faults:
        compile(data, "a.py", "exec")
        assert data.decode() != after and data.decode().split("\n")[:8] == after.split("\n")[:8]
        assert fault.before in after and fault.after in data.decode()
        assert fault.kind == "dropped unit" or fault.after.endswith("# a == 7")


def test_a_file_with_no_distant_unit_gets_no_fault():
    assert planted("a.csv", b"id,n\n1,2\n3,4\n", b"id,n\n1,2\n3,5\n") == [None] * 12


def test_json_stays_valid():
    items = [{"id": n, "sold": n % 2 == 0, "tags": ["tea"]} for n in range(6)]
    before, after = (json.dumps(value, indent=1).encode() for value in (items[1:], items))
    assert all(json.loads(data) != items for _, data in planted("a.json", before, after, range(40)))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("0\n", "0\r\n").encode(),
    ],
)
def test_only_the_fault_differs_however_the_file_is_saved(save):
    rows = [f"café {chr(97 + n)},{n + 1}{n % 2}\n" for n in range(9)]
    before, after = ("name,price\n" + "".join(part) for part in (rows[1:], rows))
    for fault, data in planted("a.csv", save(before), save(after)):
        assert data == save(after.replace(f"{fault.before}\n", fault.after and f"{fault.after}\n"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_every_format_gets_a_fault_that_leaves_it_readable(sample):
    data = sample.read_bytes()
    for fault, damaged in planted(sample.name, data, data, range(3)):
        doc = read(sample.name, damaged)
        assert damaged != data and fault.before != fault.after and not doc.errors and not doc.fallback


def word(numbers):
    return archive(word_parts("".join(paragraph(f"Crate {n} is full.") for n in numbers)))


def excel(numbers):
    return archive(excel_parts([f"{inline('Tea is hot')}<c><v>{n}</v></c>" for n in numbers]))


@pytest.mark.parametrize(("path", "make"), [("a.docx", word), ("a.xlsx", excel)])
def test_office_files_get_faults_too(path, make):
    before, after = make([*range(10, 19), 50]), make(range(10, 20))
    faults = planted(path, before, after)
    assert {fault.kind for fault, _ in faults} == set(KINDS)
    for _, data in faults:
        text = read(path, data).text
        assert text != read(path, after).text and all(str(n) in text for n in (17, 18, 19))
