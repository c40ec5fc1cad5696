"""Save files again with real programs, and see that the gate refuses exactly those that lost something.

    pip install -e '.[round-trips]'    # and LibreOffice, for soffice
    python benchmarks/round_trips.py [FILE...]

Whether a feature was lost is decided by searching the saved package for it, without delegit's readers. Word and Excel
files that are named are saved too; for those there is no such search, so their findings are printed.
"""

import json
import re
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree
from zipfile import ZipFile

import docx
import nbformat
import office_files
import openpyxl
import pandas
import tomli_w
import yaml

from delegit.diff.match import align
from delegit.diff.unit_diff import differences
from delegit.gate import Policy, check
from delegit.gate.reading import touched_files

INSTRUCTION = "Set the year to 2027"  # which asks for nothing that a save does
TABLE = 'name,joined,fee,visits,paid\n"Abara, Ngozi",2024-03-05,12.50,14,true\nBexley,2024-11-23,.5,,false\n'
DATA = {
    "members.csv": TABLE,
    "ferry.yaml": 'python: "3.10"\ndebug: no\nowner:\nmask: 0xFF\nlimit: 10_000\nsince: 2024-03-05T10:00:00Z\n'
    "base: &base\n  retries: 3\n  ports: &ports [80, 443]\nprod:\n  <<: *base\n  open: *ports\n"
    "  banner: >\n    Boats leave, on time,\n    every hour.\n  motd: |\n    Mind the gap.\n      Café on deck 2.\n",
    "ferry.toml": "limit = 10_000\nmask = 0xFF\nrate = 1e3\nsince = 2024-03-05T10:00:00Z\nowner.name = 'Ngozi'\n"
    'dock = {x = 1, y = 2}\nnote = """\nMind\nthe gap."""\n\n[[boat]]\nname = "Tern"\n\n[[boat]]\nname = "Gull"\n\n'
    "[a.b]\nc = true\n",
    "ferry.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<c>\n  <t on=\'yes\'></t>\n  <q><![CDATA[a < b]]></q>\n'
    "  <n>Caf&#233;</n>\n</c>\n",
    "ferry.json": '{"name": "Caf\\u00e9", "rate": 1.50, "limit": 1E3, "tags": [], "path": "a\\/b"}',
    "rain.ipynb": '{"cells": [{"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": [], '
    '"source": "if wet:\\n    stay()"}], "metadata": {}, "nbformat": 4, "nbformat_minor": 2}',
}


def with_libreoffice(sources, folder):
    for suffix in {source.suffix for source in sources} & {".docx", ".xlsx", ".xlsm", ".csv"}:
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        files = [source for source in sources if source.suffix == suffix]
        command = ["soffice", profile, "--headless", "--convert-to", suffix[1:], "--outdir", folder, *files]
        subprocess.run(command, check=True, capture_output=True)


def with_pandas(source, target):
    with pandas.ExcelWriter(target, engine="openpyxl") as writer:
        for name, sheet in pandas.read_excel(source, sheet_name=None).items():
            sheet.to_excel(writer, sheet_name=name, index=False)


def retyping_a_paragraph(source, target):
    made = docx.Document(source)
    for paragraph in made.paragraphs:
        if "deposit" in paragraph.text:
            paragraph.text = paragraph.text
    made.save(target)


def with_jupyter(source, target):
    nbformat.write(nbformat.v4.upgrade(nbformat.read(source, 4)), target)


def text_through(load, dump):
    return lambda source, target: target.write_text(dump(load(source.read_text("utf-8"))), "utf-8")


def with_dates(pattern):
    return lambda s, t: pandas.read_csv(s, parse_dates=["joined"]).to_csv(t, index=False, date_format=pattern)


PROGRAMS = {
    "openpyxl": (".xlsx .xlsm", lambda source, target: openpyxl.load_workbook(source).save(target)),
    "pandas, workbook": (".xlsx", with_pandas),
    "python-docx": (".docx", lambda source, target: docx.Document(source).save(target)),
    "python-docx, text set": (".docx", retyping_a_paragraph),
    "pandas": (".csv", lambda source, target: pandas.read_csv(source).to_csv(target, index=False)),
    "pandas, US dates": (".csv", with_dates("%m/%d/%Y")),
    "pandas, midnight": (".csv", with_dates("%Y-%m-%d %H:%M:%S")),
    "PyYAML": (".yaml", text_through(yaml.safe_load, yaml.safe_dump)),
    "tomli-w": (".toml", text_through(tomllib.loads, tomli_w.dumps)),
    "json": (".json", text_through(json.loads, lambda data: json.dumps(data, indent=2))),
    "ElementTree": (".xml", lambda source, target: ElementTree.parse(source).write(target)),
    "nbformat": (".ipynb", with_jupyter),
}


def make(folder):
    """Each file, with the pattern that finds its feature."""
    made = {}
    for suffix, build, features in (
        (".xlsx", office_files.workbook, office_files.EXCEL),
        (".docx", office_files.document, office_files.WORD),
    ):
        for name, (feature, pattern) in features.items():
            build(folder / f"{name}{suffix}", feature)
            made[folder / f"{name}{suffix}"] = pattern
    for name, text in DATA.items():
        (folder / name).write_text(text, "utf-8")
        made[folder / name] = ""
    return made


def holds(path, pattern):
    with ZipFile(path) as package:
        return any(re.search(pattern, package.read(name).decode(errors="replace")) for name in package.namelist())


def differs(before, after):
    """Whether the readers see a difference, whatever the gate makes of it."""
    return any(differences(align([file.before], [file.after])) for file in touched_files(before, after, Policy()))


def saves(sources, folder):
    with_libreoffice(sources, folder)
    for source in sources:
        if (target := folder / source.name).exists():
            yield "LibreOffice", source, target
        for program, (suffixes, save) in PROGRAMS.items():
            if source.suffix in suffixes.split():
                save(source, target)
                yield program, source, target


def main():
    tally = Counter()
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        patterns = make(Path(first))
        for program, source, target in saves([*patterns, *map(Path, sys.argv[1:])], Path(second)):
            versions = {source.name: source.read_bytes()}, {source.name: target.read_bytes()}
            report = check(*versions, INSTRUCTION)
            refused, pattern = any(finding.severity == "error" for finding in report.findings), patterns.get(source)
            assert not pattern or holds(source, pattern), source
            lost = bool(pattern) and not holds(target, pattern)
            state = "named" if pattern is None else "lost" if lost else "whole"
            tally[state, "refused" if refused else "passed"] += 1
            tally[state, "differing" if differs(*versions) else "equal"] += 1
            if refused != lost:
                print(f"{source.name} through {program}: {state}, and {'refused' if refused else 'passed'}")
                for finding in report.findings[:5]:
                    print(f"    {finding.message[:200]}")
    for (state, verdict), count in sorted(tally.items()):
        print(f"{state}, {verdict}: {count}")
    return 1 if tally["lost", "passed"] or tally["whole", "refused"] else 0


if __name__ == "__main__":
    sys.exit(main())
