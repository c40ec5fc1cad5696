"""Content followed across files and formats."""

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
    only,
    rename,
    sub,
    swap,
)
from tests.gate.documents import (
    BOOKS,
    CUES,
    GUIDE,
    HIVES,
    MANUAL,
    PROJECT,
)
from tests.gate.rewrites import (
    markdown_as_html,
    split_by_site,
    split_sections,
    table_as_json,
    table_as_json_lines,
    table_as_markdown,
    table_as_xml,
    table_as_yaml,
    toml_as_json,
)


@each(
    Case("split", "One file per site, please", HIVES, split_by_site, drop_line("Elder"), lost("Elder")),
    Case(
        "split-digit",
        "Break hives.csv up by site",
        HIVES,
        split_by_site,
        swap("12.5", "15.2"),
        altered("Damson", "12.5", "15.2"),
    ),
    Case(
        "split-twice",
        "Split the hives by site",
        HIVES,
        split_by_site,
        only("quarry.csv", append("Fir,Meadow,Italian,10,21.4,2025-06-02\n")),
        Fault("duplicated", "Fir"),
    ),
    Case("merge", "Combine the three tables", split_by_site(HIVES), lambda _: HIVES, drop_line("Gorse"), lost("Gorse")),
    Case(
        "split-prose", "Give each section its own page", GUIDE, split_sections, drop_block("Put tall"), lost("Put tall")
    ),
    Case(
        "split-prose-digit",
        "Split kiln.md into pages and link them",
        GUIDE,
        split_sections,
        swap("150", "250"),
        altered("", "150", "250"),
    ),
    Case(
        "archive",
        "Archive the January entries in january.ledger",
        BOOKS,
        [move_block("01/12", "january.ledger"), move_block("01/30", "january.ledger")],
        drop_block("Fuel dock"),
        lost("Fuel dock"),
    ),
    Case(
        "moved-folder", "", GUIDE, rename("kiln.md", "docs/studio/kiln.md"), sub(r"## Fees\n\n.*\n\n", ""), lost("Fees")
    ),
    Case(
        "json",
        "Convert the table to JSON",
        HIVES,
        table_as_json,
        swap("27.8", "28.7"),
        altered("Elder", "27.8", "28.7"),
        "carried",
    ),
    Case(
        "json-drops",
        "Store the hives as JSON instead of CSV",
        HIVES,
        table_as_json,
        sub(r'  \{\n.*"Cedar"[^}]*\},\n', ""),
        lost("Cedar"),
    ),
    Case(
        "json-invents",
        "Convert the table to JSON",
        HIVES,
        None,
        [table_as_json, swap("[\n", '[\n{"hive": "Ivy", "site": "Quarry", "queen": "Italian", "frames": 6},\n')],
        Fault("invented", now="Ivy"),
    ),
    Case("json-lines", "Turn it into JSON Lines", HIVES, table_as_json_lines, drop_line("Hazel"), lost("Hazel")),
    Case(
        "yaml",
        "Port the hive list to YAML",
        HIVES,
        table_as_yaml,
        swap("site: Quarry", "site: Meadow", 1),
        Fault("altered", "Birch", "Quarry", "Meadow"),
    ),
    Case("xml", "Re-express the hives as XML", HIVES, table_as_xml, drop_line("Birch"), lost("Birch")),
    Case(
        "markdown",
        "Make this a Markdown table",
        HIVES,
        table_as_markdown,
        swap("9.6", "9.8"),
        altered("Gorse", "9.6", "9.8"),
    ),
    Case(
        "back-to-csv",
        "Export as CSV and drop the JSON",
        table_as_json(HIVES),
        lambda _: HIVES,
        drop_line("Fir"),
        Fault("lost", "Fir"),
    ),
    Case(
        "tabs",
        "Switch to tab-separated",
        HIVES,
        [swap(",", "\t"), rename("hives.csv", "hives.tsv")],
        swap("\t13\t", "\t31\t"),
        altered("Hazel", "13", "31"),
    ),
    Case(
        "settings", "Migrate the settings from TOML to JSON", PROJECT, toml_as_json, drop_line("child"), lost("child")
    ),
    Case("html", "Convert the guide to HTML", GUIDE, markdown_as_html, swap("980", "930"), altered("", "980", "930")),
    Case(
        "rst-to-markdown",
        "Convert the manual to Markdown",
        MANUAL,
        [sub(r"^(.+)\n=+$", r"# \1"), rename("pump.rst", "pump.md")],
        swap("24 months", "12 months"),
        altered("", "24", "12"),
    ),
    Case(
        "subtitles",
        "Convert the subtitles to WebVTT",
        CUES,
        [sub(r"^\d\n", ""), sub(r",(\d{3})", r".\1"), sub(r"\A", "WEBVTT\n\n"), rename("film.srt", "film.vtt")],
        drop_block("upstairs"),
        Fault("lost"),
    ),
    Case(
        "source-kept",
        "Convert the table to JSON, keeping the original",
        HIVES,
        lambda files: files | table_as_json(files),
    ),
)
def test_across_files(half):
    half()
