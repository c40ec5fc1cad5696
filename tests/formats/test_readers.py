"""How formats are told apart, what counts as the same content, and what counts as broken."""

import pytest

from delegit.formats import tokens
from delegit.formats.model import Role
from delegit.formats.registry import read
from delegit.gate import check
from tests.formats.fuzzing import SAMPLES


def load(path, text, **options):
    return read(path, text.encode(), **options)


def words(doc):
    return tokens.values(doc, 0, len(doc.text))


def records(doc):
    return [doc.source(unit) for unit in doc.root.walk() if unit.role is Role.RECORD]


def grid(doc):
    rows = [unit for unit in doc.root.walk() if unit.table]
    cells = [
        [" ".join(tokens.values(doc, *span)) for span in row.table.cells(row)] for row in rows if row.kind == "row"
    ]
    return rows[0].table.columns, cells


@pytest.mark.parametrize(
    ("path", "text", "name", "family"),
    [
        ("stops.txt", "stop_id,stop_name,stop_lat\n1,Quay,51.5\n2,Mill Lane,51.6\n", "csv", "data"),
        (
            "note.txt",
            "Well, it rained all day and we stayed in.\nLater, it stopped and we went out.\n",
            "text",
            "prose",
        ),
        ("note.txt", "渡船在黎明前离开了。\n码头上没有人清点箱子。\n", "text", "prose"),
        ("stops.txt", "stop_id, stop_name, stop_lat\n1, Quay, 51.5\n", "csv", "data"),
        ("requirements.txt", "click>=8\nrich\n", "generic", "data"),
        ("db.example", "$ORIGIN example.org.\nwww IN A 192.0.2.1\n", "zone", "data"),
        ("bin/tool", "#!/usr/bin/env python3\nprint(1)\n", "python", "code"),
        ("bin/tool", "#!/usr/bin/perl\nprint 1;\n", "generic", "code"),
        ("init.lua", "print(1)\n", "generic", "code"),
        ("world.sdf", '<?xml version="1.0"?>\n<sdf/>\n', "xml", "data"),
        ("Dockerfile.dev", "FROM scratch\n", "dockerfile", "code"),
        ("Dockerfile.md", "# About\n", "markdown", "prose"),
        (".env.local", "A=1\n", "ini", "data"),
        ("tsconfig.base.json", "{}", "jsonc", "data"),
        ("site.yml.example", "a: 1\n", "yaml", "data"),
    ],
)
def test_format_is_told_from_name_then_content(path, text, name, family):
    doc = load(path, text)
    assert (doc.format, doc.family) == (name, family)


def test_the_base_decides_a_guessed_format_but_not_a_named_one():
    base = load("stops.txt", "id,name,lat\n1,Quay,51.5\n")
    assert load("stops.txt", "Here is the file you asked for.\n\nid,name,lat\n", like=base).format == "csv"
    assert load("stops.json", "[]", like=base).format == "json"


def test_users_choose_a_format_or_declare_a_pattern():
    assert load("a.dat", "a: 1\n", format="yaml").format == "yaml"
    forced = load("a.md", "# A\n", format="generic")
    assert (forced.format, forced.family) == ("generic", "prose")
    doc = load("a.log", "Log\nJOB a\n ok\nJOB b\n", record=r"^JOB (?P<name>\w+)(?:\n .*)*")
    assert [(unit.role, unit.name) for unit in doc.root.children] == [
        (Role.HEADER, None),
        (Role.RECORD, "a"),
        (Role.RECORD, "b"),
    ]
    assert "not valid" in load("a.log", "x\n", record="(").fallback


def test_an_lfs_pointer_is_opaque():
    assert load("a.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n") is None


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.csv", "item,unit price,n\ntea,2.50,1\ncake,,12\n"),
        ("a.csv", '"item","unit price","n"\n"tea","2.5","1"\n"cake","","12"'),
        ("a.csv", "item;unit price;n\ntea;2,50;1\n;;\ncake;;12\n"),
        ("a.csv", 'item,unit price,n\ntea,"2,50",1\ncake,,12\n'),
        ("a.csv", "item, unit price, n\ntea, 2.50, 1\ncake, , 12\n"),
        ("a.csv", "sep=;\nitem;unit price;n\ntea;2,50;1\ncake;;12\n"),
        ("a.csv", "Prices,,\nJune,,\n\nitem,unit price,n\ntea,2.50,1\ncake,,12\n"),
        ("a.csv", "# From the till, June\nitem,unit price,n\ntea,2.50,1\ncake,,12\n"),
        ("a.tsv", "item\tunit price\tn\ntea\t2.50\t1\ncake\t\t12\n"),
        ("a.md", "| item | unit price | n |\n|---|--:|---|\n| tea | 2.50 | 1 |\n| cake | | 12 |\n"),
        ("a.md", "item | unit price | n\n-|-|-\ntea | 2.50 | 1\ncake || 12\n"),
    ],
)
def test_a_table_reads_the_same_however_it_is_written(path, text):
    assert grid(load(path, text)) == (("item", "unit price", "n"), [["tea", "2.5", "1"], ["cake", "", "12"]])


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1,tea,2.5\n2,cake,3.0\n", ()),
        ("tea,hot\ncoffee,hot\njuice,cold\n", ()),
        ("country,2019,2020\nChad,1.5,1.7\n", ("country", "2019", "2020")),
        (",a,b\nx,1,2\n", ("", "a", "b")),
        ("name\nAnn\nBo\n", ("name",)),
    ],
)
def test_a_header_is_told_from_a_first_row(text, columns):
    assert grid(load("a.csv", text))[0] == columns


def test_a_first_row_stays_what_it_was_in_the_base():
    headerless = load("a.csv", "tea,hot\ncoffee,hot\njuice,cold\nsoup,warm\n")
    assert grid(load("a.csv", "juice,cold\ntea,hot\n", like=headerless))[0] == ()
    headed = load("a.csv", "drink,hot\ntea,yes\n")
    assert grid(load("a.csv", "drink,hot\ntea,hot\n", like=headed))[0] == ("drink", "hot")


def test_points_group_thousands_where_commas_mark_decimals():
    assert grid(load("a.csv", "price;n\n1.040,75;1.200\n"))[1] == [["1040.75", "1200"]]


def test_a_quote_inside_a_cell_is_an_ordinary_character():
    doc = load("a.csv", 'part,size\npipe,5" wide\nnail,2" long\n')
    assert (records(doc), list(doc.errors)) == (['pipe,5" wide', 'nail,2" long'], [])


@pytest.mark.parametrize(
    "versions",
    [
        {
            "a.json": '{"name": "Caf\\u00e9 \\ud83d\\ude00", "tags": ["a\\"b", -1.50], "at": {"x": true}}',
            "a.yaml": "name: Café 😀\ntags:\n  - 'a\"b'\n  - -1.5\nat: {x: true}\n",
            "a.toml": 'name = "Café \\U0001F600"\ntags = [\'a"b\', -1.5]\n[at]\nx = true\n',
        },
        {"a.xml": "<a b='x &amp; y'><c></c>&#233;</a>", "b.xml": '<a  b="x &#38; y">\n  <c/>é\n</a>'},
        {
            "a.md": "Title\n=====\n\n> one two\n> three\n\n1. a\n2. b\n",
            "b.md": "# Title\n\n> one\n> two three\n\n- a\n- b\n",
        },
        {"a.srt": "7\n00:00:01,000 --> 01:00:02,500\nHi\n", "a.vtt": "00:01.000 --> 01:00:02.500\nHi\n"},
        {
            "a.po": '#: a.py:1\nmsgid "a"\nmsgstr "one two"\n',
            "b.po": '#: a.py:1\nmsgid "a"\nmsgstr ""\n"one t"\n"wo"\n',
        },
        {"a.ics": "SUMMARY:Regatta\n", "b.ics": "SUMMARY:Reg\n atta\n"},
        {"a.ipynb": '{"cells": [{"execution_count": 1, "id": "x"}]}', "b.ipynb": '{"cells": [{"execution_count": 2}]}'},
        {"a.env": 'KEY="a b"\n', "a.ini": "KEY : a b\n"},
    ],
)
def test_syntax_and_bookkeeping_are_not_content(versions):
    first, *others = (words(load(path, text)) for path, text in versions.items())
    assert first
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.json", '{\n"a": 1\n"b": 2\n}', 3),
        ("a.json", "[\n1,\n...\n]", 3),
        ("a.json", '{\n"a": [1,\n2', 3),
        ("a.jsonl", '{"a": 1}\n{"a": }\n', 2),
        ("a.csv", 'a,b\n1,2\n3,"open\n', 3),
        ("a.xml", "<a>\n<b>\n</a>", 3),
        ("a.xml", "<a>\nR & D</a>", 2),
        ("a.xml", "Here it is:\n<a/>", 1),
        ("a.toml", "a = 1\nb = \n", 2),
        ("a.yaml", 'a: "open\n', 1),
        ("a.md", "Text\n\n```\ncode\n", 3),
        ("a.ics", "BEGIN:VEVENT\nSUMMARY:Cut", 2),
        ("a.bib", "@book{a,\n title = {Cut", 2),
    ],
)
def test_broken_syntax_is_located(path, text, line):
    doc = load(path, text)
    assert doc.line_of(doc.errors[0]) == line


def test_comments_in_json_are_errors_only_where_the_base_had_none():
    relaxed = '{"a": 1, // why\n}'
    assert not load("a.json", relaxed).errors
    assert not load("a.json", relaxed, like=load("a.json", '/* c */ {"a": 2}')).errors
    assert load("a.json", relaxed, like=load("a.json", '{"a": 2}')).errors


def test_a_yaml_template_falls_back_without_an_error():
    doc = load("a.yaml", "a: 1\n{{- if .Values.b }}\nb: 2\n{{- end }}\n")
    assert (doc.fallback, list(doc.errors)) == ("a template, not plain YAML", [])


@pytest.mark.parametrize(("after", "name"), [(b"a = 2\n", "toml"), (b"a = \n", "generic")])
def test_a_report_names_the_reader_that_was_used(after, name):
    (file,) = check({"a.toml": b"a = 1\n"}, {"a.toml": after}).files
    assert file.format == name


def test_a_comment_at_the_end_of_a_line_belongs_to_that_line():
    doc = load("a.yaml", "a:\n  b: 1  # why\nc: 2\n")
    assert [doc.source(unit) for unit in doc.root.children] == ["a:\n  b: 1  # why", "c: 2"]


def test_unwrapped_text_has_a_paragraph_to_a_line():
    lines = ["渡船在黎明前离开了。", "码头上没有人清点箱子。", "到了中午，大家都知道了。"]
    assert records(load("a.txt", "\n".join(lines))) == lines


@pytest.mark.parametrize(
    ("separator", "entries"),
    [
        ("\n", ["alpha 1", "beta 2", "gamma 3"]),
        ("\n", ["host a {\n  port 1;\n}", "host b {\n  port 2;\n}"]),
        ("\n\n", ["Package: a\nSize: 1", "Package: b\nSize: 2", "Package: c\nSize: 3"]),
        ("\n", [">one\nACGT\nTTGA", ">two\nGGCA", ">three\nATAT\nCC"]),
        ("", [f"SEG*{n}*x~" for n in range(400)]),
    ],
)
def test_the_generic_reader_finds_records_and_keeps_its_style(separator, entries):
    base = load("a.unlisted", separator.join(entries))
    assert records(base) == entries
    assert records(load("a.unlisted", separator.join(entries[1:]), like=base)) == entries[1:]


def test_source_without_a_grammar_has_named_definitions_and_comments():
    doc = load("a.lua", "-- Adds\nfunction add(a, b)\n  return a + b\nend\n")
    assert [(unit.kind, unit.name) for unit in doc.root.walk()][1:] == [
        ("comment", None),
        ("definition", "add"),
        ("statement", None),
    ]


def test_code_blocks_are_literals():
    doc = read("a.md", SAMPLES["markdown"].read_bytes())
    assert [doc.text[start:end].split() for start, end in doc.literals] == [["```sh", "sleep", "180", "```"]]
