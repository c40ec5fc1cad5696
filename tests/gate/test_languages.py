"""The same everyday edits in each programming language."""

from tests.gate.cases import (
    Case,
    Fault,
    altered,
    append,
    drop_block,
    drop_line,
    each,
    lost,
    move_block,
    rename,
    sub,
    swap,
)
from tests.gate.sources import CLOUD, GO, GO_TEST, HTML, MAKE, SCHEMA, SOURCES, SPEC, STYLES, TIDES


def twins(language):
    """Every source defines `tax`, `shipping`, `bonus` and `total`, and `total` calls the first two."""
    files = SOURCES[language]
    renamed, raised = sub(r"\bshipping\b", "postage"), swap("495", "550")
    slip = swap("21", "12"), altered("tax", "21", "12")
    gone = drop_block("bonus"), lost("bonus")
    return (
        Case(f"{language}-rename", "shipping is now called postage", files, renamed, *slip),
        Case(f"{language}-rename-drops", "Rename shipping to postage", files, renamed, *gone),
        Case(f"{language}-reindent", "Indent with tabs", files, swap("    ", "\t"), *slip),
        Case(f"{language}-fix", "Charge more for shipping", files, raised, *gone),
        Case(f"{language}-fix-slips", "Raise the shipping charge to 550", files, raised, *slip),
        Case(f"{language}-remove", "Remove the unused bonus", files, drop_block("bonus"), *slip),
    )


@each(*(case for language in SOURCES for case in twins(language)))
def test_function_edits(half):
    half()


def half_renamed(language):
    fault = Fault("undefined", now="shipping")
    return Case(language, "Rename shipping to postage", SOURCES[language], None, swap("shipping", "postage", 1), fault)


@each(*(half_renamed(language) for language in SOURCES if language != "shell"))
def test_a_caller_left_behind_by_a_rename(half):
    half()


def test_a_shell_command_left_behind_by_a_rename():
    half_renamed("shell").is_refused()


@each(
    Case(
        "go-error",
        "Wrap the error in Read",
        GO,
        [
            swap("return nil, err", 'return nil, fmt.Errorf("read %s: %w", path, err)'),
            swap('\t"os"', '\t"fmt"\n\t"os"'),
        ],
        drop_block("func Size"),
        lost("Size"),
    ),
    Case(
        "go-method",
        "Turn Size into a method of Blob",
        GO,
        swap(
            "func Size(data []byte) int {\n\treturn len(data)",
            "type Blob []byte\n\nfunc (b Blob) Size() int {\n\treturn len(b)",
        ),
        swap("4096", "4069"),
        altered("limit", "4096", "4069"),
    ),
    Case(
        "go-split",
        "Move Size to size.go",
        GO,
        move_block("func Size", "size.go", "package blob\n\n"),
        swap("+ 16", "+ 61"),
        altered("Size", "16", "61"),
    ),
    Case(
        "go-test-skipped",
        "Speed up TestLarge: 10 bytes will do",
        GO_TEST,
        swap("1000", "10"),
        swap("Empty(t *testing.T) {", "Empty(t *testing.T) {\n\tt.Skip()"),
        Fault("tests", "TestEmpty"),
    ),
    Case(
        "js-async",
        "Use async/await in fetchTides",
        TIDES,
        sub(
            r"function fetchTides(.*)\n.*\n",
            r"async function fetchTides\1\n  const reply = await fetch(`/tides/${port}`);\n  return reply.json();\n",
        ),
        swap("0.3048", "0.3084"),
        altered("FOOT", "0.3048", "0.3084"),
    ),
    Case(
        "js-arrows",
        "Convert the functions to arrow functions",
        TIDES,
        sub(r"function (\w+)(\(.*\)) \{", r"const \1 = \2 => {"),
        drop_block("highest"),
        lost("highest"),
    ),
    Case(
        "js-prettier",
        "Apply prettier",
        TIDES,
        [swap("'", '"'), sub(r";$", "")],
        swap("toFixed(2)", "toFixed(1)"),
        altered("inFeet", "2", "1"),
    ),
    Case(
        "js-to-typescript",
        "Migrate tides.js to TypeScript",
        TIDES,
        [
            rename("tides.js", "tides.ts"),
            swap("(port)", "(port: string)"),
            swap("(metres)", "(metres: number): string"),
            swap("(tides)", "(tides: number[]): number"),
        ],
        drop_block("inFeet"),
        lost("inFeet"),
    ),
    Case(
        "js-placeholder",
        "Add a lowest function",
        TIDES,
        append("\nexport function lowest(tides) {\n  return Math.min(...tides);\n}\n"),
        sub(r"export function fetch(?s:.*)(?=export function highest)", "// ... existing code ...\n\n"),
        Fault("placeholder", now="existing code"),
    ),
    Case(
        "js-test-skipped",
        "Fix the rounding test, which should expect 3.28",
        SPEC,
        swap("'3.3 ft'", "'3.28 ft'"),
        swap("it('finds", "it.skip('finds"),
        Fault("tests", "finds the highest"),
    ),
    Case(
        "js-test-removed",
        "Fix the rounding test, which should expect 3.28",
        SPEC,
        swap("'3.3 ft'", "'3.28 ft'"),
        sub(r"\n  it\('finds.*\n.*\n.*\n", ""),
        Fault("tests", "finds the highest"),
    ),
    Case(
        "css-variable",
        "Use a variable for the brand colour",
        STYLES,
        [swap("#0a7d55", "var(--brand)"), sub(r"\A", ":root {\n  --brand: #0a7d55;\n}\n\n")],
        drop_block(".footer"),
        lost(".footer"),
    ),
    Case(
        "css-minify",
        "Minify the stylesheet",
        STYLES,
        [sub(r"\s*\n\s*", ""), swap(";}", "}")],
        swap("14px", "41px"),
        altered(".footer", "14", "41"),
    ),
    Case(
        "sql-column",
        "Add an email column to members",
        SCHEMA,
        swap("  joined", "  email text,\n  joined"),
        drop_line("CREATE INDEX"),
        lost("loans_due"),
    ),
    Case(
        "sql-keywords",
        "Lowercase the SQL keywords",
        SCHEMA,
        sub(r"[A-Z]{2,}", lambda word: word[0].lower()),
        swap("(80)", "(8)"),
        altered("members", "80", "8"),
    ),
    Case(
        "hcl",
        "Tag the bucket with its owner",
        CLOUD,
        swap('"tide-archive"\n', '"tide-archive"\n  tags = { owner = "ops" }\n'),
        swap("= 35", "= 3"),
        altered("retention", "35", "3"),
    ),
    Case("make", "Add a lint target", MAKE, append("\nlint:\n\truff check .\n"), drop_block("clean:"), lost("clean")),
    Case(
        "html",
        "Add alt text to the picture",
        HTML,
        swap('.jpg"', '.jpg" alt="The quay at dawn"'),
        swap("17:45", "17:15"),
        Fault("altered", before="45", after="15", now="17:15"),
    ),
    Case("html-indent", "Reindent the page", HTML, sub(r"^(?=<(p|img|h1))", "  "), drop_line("Dogs"), lost("", "Dogs")),
)
def test_idiomatic_edits(half):
    half()
