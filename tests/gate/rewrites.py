"""Edits that write whole files anew: splits, merges and conversions."""

import csv
import json
import re
import tomllib

from tests.formats.office.test_office import archive, excel_parts, inline, paragraph, word_parts


def rows(files):
    (text,) = files.values()
    return list(csv.reader(text.splitlines()))


def records(files):
    header, *body = rows(files)
    return [dict(zip(header, row, strict=True)) for row in body]


def table_as_json(files):
    return {"hives.json": re.sub(r'"([\d.]+)"', r"\1", json.dumps(records(files), indent=2)) + "\n"}


def table_as_json_lines(files):
    return {"hives.jsonl": "".join(json.dumps(record) + "\n" for record in records(files))}


def table_as_yaml(files):
    items = ("\n  ".join(f"{key}: {value}" for key, value in record.items()) for record in records(files))
    return {"hives.yaml": "".join(f"- {item}\n" for item in items)}


def table_as_xml(files):
    items = (" ".join(f'{key}="{value}"' for key, value in record.items()) for record in records(files))
    return {"hives.xml": "<hives>\n" + "".join(f"  <entry {item}/>\n" for item in items) + "</hives>\n"}


def table_as_markdown(files):
    header, *body = rows(files)
    return {"hives.md": "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))}


def toml_as_json(files):
    return {"ferry.json": json.dumps(tomllib.loads(files["ferry.toml"]), indent=2) + "\n"}


def markdown_as_html(files):
    text = re.sub(r"(?m)^(#+) (.*)", lambda m: f"<h{len(m[1])}>{m[2]}</h{len(m[1])}>", files["kiln.md"])
    text = re.sub(r"(?m)(^<li>.*\n)+", r"<ol>\n\g<0></ol>\n", re.sub(r"(?m)^\d\. (.*)", r"<li>\1</li>", text))
    return {"kiln.html": re.sub(r"(?m)^\w.*", r"<p>\g<0></p>", text)}


def split_by_site(files):
    header, *lines = files["hives.csv"].splitlines(keepends=True)
    parts = {}
    for line in lines:
        path = f"{line.split(',')[1].lower()}.csv"
        parts[path] = parts.get(path, header) + line
    return parts


def split_sections(files):
    opening, *sections = files["kiln.md"].split("\n## ")
    pages = {f"{section.split()[0].lower()}.md": f"# {section}" for section in sections}
    return pages | {"kiln.md": opening + "\n" + "".join(f"- [{path[:-3].title()}]({path})\n" for path in pages)}


def sort_blocks(key=None):
    return lambda files: {
        path: "\n\n".join(sorted(text.strip().split("\n\n"), key=key)) + "\n" for path, text in files.items()
    }


def as_word(files):
    """A Word file with a paragraph for each line of a Markdown one."""
    (text,) = files.values()
    lines = (re.fullmatch(r"(#*) ?(.*)", line).groups() for line in text.splitlines() if line)
    body = "".join(paragraph(words, marks and f"Titre{len(marks)}") for marks, words in lines)
    return {"kiln.docx": archive(word_parts(body))}


def as_excel(files):
    """A workbook with the cells of a CSV file."""

    def cell(text):
        if text.startswith("="):
            return f"<c><f>{text[1:]}</f></c>"
        return f"<c><v>{text}</v></c>" if re.fullmatch(r"[\d.]+", text) else inline(text)

    return {"hives.xlsx": archive(excel_parts(["".join(map(cell, row)) for row in rows(files)]))}
