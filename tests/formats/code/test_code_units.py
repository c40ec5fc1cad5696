from pathlib import Path

import pytest

from delegit.formats.code.languages import LANGUAGES
from delegit.formats.code.reader import read
from delegit.formats.model import FILLER, Role

SAMPLES = Path(__file__).parent / "samples"

OUTLINES = {
    "python": "statement; docstring; import __future__; import os.path; statement (import tax); variable PRICES "
    "(key green (comment); key black (key small (comment))); class Cart (comment; docstring; variable "
    "limit; method pay (docstring; function twice)); statement",
    "javascript": "import ./tax; import fs; class Cart (comment; variable items; method clear; method pay (comment; "
    "function twice)); statement export default (key green; method open); suite cart (statement; test pays)",
    "typescript": "import ./tax; type Id; interface Payer (variable total; method pay); "
    "enum Size (variable Small; variable Large); "
    "namespace Shop (class Cart (method pay)); variable prices (key green)",
    "tsx": "import react; function Bill (function pay; comment)",
    "go": "comment; import shop; import (import fmt; import strings); import os; statement (variable Small "
    "(comment); variable Large); variable prices (key green; key black); struct Cart (comment; variable"
    " Items; variable fmt.Stringer); interface Payer (method Pay); type ID; method Add (comment); "
    "function main",
    "rust": "comment; import std::fmt; import serde; module tax; variable LIMIT; struct Cart (comment; variable"
    " items); enum Size (variable Small; variable Large); type Id; interface Pay (method pay); impl "
    "Cart (method fmt (function quote; comment)); macro twice; module tests (import super::*; function "
    "adds)",
    "java": "import shop; import java.util.List; import java.lang.Math; class Cart (comment; variable LIMIT; "
    "statement; method Cart; method pay (comment; method run); enum Size (variable SMALL; variable "
    "LARGE; method cups)); interface Payer (method pay); class Item",
    "c": "macro SHOP_H; import stdio.h; import tax.h; macro TWICE; struct cart (comment; variable count; "
    "variable items); type size (struct (variable cups)); type id; enum kind (variable GREEN; variable "
    "BLACK); variable greeting; variable current; function pay; function trace; function quiet; "
    "function name (comment)",
    "cpp": "import vector; import std; namespace shop (type Id; class Cart (comment; method Cart; method "
    "~Cart; method first; method operator==; struct Line (variable cups); variable items); enum Size "
    "(variable Small; variable Large); function pay; comment); function version; function TEST",
    "csharp": "import System; import System.Text; namespace Shop (class Cart (comment; variable Limit; variable "
    "Name; method Cart; method Pay (function Twice)); interface IPayer (method Pay); enum Size "
    "(variable Small; variable Large); struct Line (variable Cups); class Item)",
    "ruby": "import json; import tax; variable PRICES (key green; key black); variable NOTE; module Shop (class"
    " Cart (comment; statement; method add (comment); method empty; statement (method total); class "
    "self (method load))); suite Shop::Cart (statement; suite when empty (test has no items))",
    "php": "import Shop; import Tax\\Rate; import tax.php; variable LIMIT; variable prices (key green; key "
    "black); class Cart (comment; statement; variable items; method pay (comment)); interface Payer "
    "(method pay); class Counts; enum Size (variable Small); function total",
    "kotlin": "import shop; import tax.Rate; variable LIMIT; type Id; class Cart (comment; variable items; method"
    " constructor; method pay (comment; function twice); class companion (method empty)); interface "
    "Payer (method pay); enum Size (variable SMALL; variable LARGE); class Till (variable total); "
    "function shout",
    "swift": "import Foundation; variable limit; type Id; class Cart (comment; variable items; method init; "
    "method pay (comment)); interface Payer (variable total; method pay); struct Line (variable cups); "
    "enum Size (variable small; variable large); impl Cart (method clear)",
    "shell": "statement; statement; import ./tax.sh; import $HOME/prices.sh; variable LIMIT; variable SHOP; "
    "function bill (comment; comment); function clear_cart; statement",
    "sql": "statement shop.cart (comment; comment); statement cart_item; statement totals; comment; statement;"
    " statement",
    "hcl": "key region; block resource bucket cart (comment; key name; key tags (key team); block lifecycle "
    "(key keep (comment)); key note)",
    "make": "import tax.mk; variable LIMIT; variable SHOP; target .PHONY; target all (comment); target %.o "
    "(comment); variable greet",
    "css": "import tax.css; rule .cart, .cart > li (comment; rule &:hover); rule @media (max-width: 600px) "
    '(rule .cart); rule @layer base (rule a[href="{"]); rule @font-face; rule @keyframes fade',
    "html": "doctype; element (element (element; heading Tea & more; element); element (comment; heading The "
    "shop; element cart (paragraph; paragraph; paragraph; list (item (list (item; item)); item)); table"
    " (header; row; row); element; element))",
}


def outline(units):
    """Kinds and names, with children in brackets."""
    heads = [" ".join(filter(None, (unit.kind, unit.name))) for unit in units]
    return "; ".join(f"{h} ({outline(u.children)})" if u.children else h for h, u in zip(heads, units, strict=True))


def sample(language):
    return (SAMPLES / f"{language}.txt").read_text(encoding="utf-8")


def words(text, language):
    return read(text, language).content.replace(FILLER, "").split()


def everything(parsed):
    return [unit for top in parsed.units for unit in top.walk()]


@pytest.mark.parametrize("language", [language.name for language in LANGUAGES])
def test_each_sample_has_its_units_and_no_error(language):
    parsed = read(sample(language), language)
    assert outline(parsed.units) == OUTLINES[language]
    assert not parsed.errors


def test_offsets_count_characters():
    text = 'x = "é😀\ud800"\ndef größe(): pass\n'
    function = read(text, "python").units[1]
    assert (function.name, text[function.start : function.end]) == ("größe", "def größe(): pass")


def test_a_definition_holds_its_comment_and_attributes():
    text = "// Apart.\n\n/// Adds.\n#[test]\nfn adds() {} // quick\n"
    apart, function = read(text, "rust").units
    assert apart.role is Role.COMMENT
    assert text[function.start : function.end] == "/// Adds.\n#[test]\nfn adds() {} // quick"


def test_roles():
    roles = {unit.name: unit.role for unit in everything(read(sample("python"), "python"))}
    expected = [Role.GROUP, Role.RECORD, Role.FIELD, Role.IMPORT]
    assert [roles[name] for name in ("Cart", "pay", "green", "tax")] == expected


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("python", "# Holds\n# orders\n", "# Holds orders\n"),
        ("python", "x = 'it\\'s'\n", 'x = """it\'s"""\n'),
        ("python", 'x = "\\u00e9\\x41"\n', 'x = "éA"\n'),
        ("python", "x = {\n  1: 2\n}\n", "x = {\n  1: 2,\n}\n"),
        ("javascript", "/**\n * Holds\n * orders\n */", "// Holds orders"),
        ("javascript", 'x = "\\ud83d\\ude00\\u{41}"', "x = `😀A`"),
        ("sql", "/* Holds orders */", "-- Holds orders"),
        ("html", "<p class='a'>Caf&eacute;</p>", "<p class=a>Café"),
    ],
)
def test_other_spellings_have_the_same_content(language, one, other):
    assert words(one, language) == words(other, language)


def test_an_escaped_backslash_is_not_a_line_end():
    assert words('x = "a\\\\nb"', "python") != words('x = "a\\nb"', "python")


def test_literals():
    text = sample("javascript")
    quoted = {text[start:end] for start, end in read(text, "javascript").literals}
    assert {'"bill"', "It's ", "/tea/", "`tea\\n`"} <= quoted


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "def f(:\n    pass\n"),
        ("python", "print(“tea”)\n"),
        ("go", "package a\nfunc f() {\n"),
        ("c", "int f(void) {\n  if (a) {\n  return 1;\n}\n"),
        ("css", "a { color: red;\n"),
        ("sql", "SELECT 'tea;\n"),
        ("sql", "CREATE TABLE a (id INT;\n"),
    ],
)
def test_broken_syntax_is_reported(language, text):
    assert read(text, language).errors


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("c", "static void API f(int a UNUSED) { g('}'); /* { */ }\n"),
        ("css", "@custom-variant dark (&:is(.dark *));\n"),
        ("sql", "INSERT INTO a VALUES ('it\\'s');\n"),
        ("sql", "SELECT 'C:\\', E'\\'';\n"),
        ("sql", "\\echo don't\nCOPY a FROM stdin;\nit's\t(\n\\.\n"),
        ("html", "<p>a < b</div><b"),
    ],
)
def test_macros_and_dialects_are_no_errors(language, text):
    assert not read(text, language).errors


def test_a_sql_function_is_one_statement():
    text = 'CREATE FUNCTION "f"() RETURNS int AS $$ BEGIN RETURN 1; END; $$;\nSELECT 1\nGO\nSELECT 2'
    assert outline(read(text, "sql").units) == "statement f; statement; statement"


def test_html_rows_have_cells():
    text = sample("html")
    rows = [unit for unit in everything(read(text, "html")) if unit.table]
    assert rows[0].table.columns == ("Tea", "Price")
    cells = [[text[start:end] for start, end in row.table.cells(row)] for row in rows[1:]]
    assert cells == [["Green", "3"], ["Black", ""]]
