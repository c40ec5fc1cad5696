"""SARIF, Markdown and GitHub annotations, read back by other people's parsers."""

import json
from dataclasses import replace

from markdown_it import MarkdownIt
from sarif_pydantic import Sarif

from delegit.gate import Finding, Report
from delegit.render.github import report_github
from delegit.render.markdown import report_markdown
from delegit.render.sarif import report_sarif
from tests.guards.books import ASKED, DAMAGED, HONEST, LOST

AWKWARD = "a | `` <img src=x> [x](y) @all {0} 100%\n::error::\x1b[2J\udcff"
FINDING = Finding("error", "altered", AWKWARD, "a b,c:\udcff#.csv", 3, "old.csv", 9, allow="altered:```<b>")


def test_check_writes_sarif_that_an_independent_library_reads(shop):
    shop.write({"books.csv": DAMAGED})
    done = shop.delegit("check", "-m", ASKED, "--format", "sarif")
    log = Sarif.model_validate_json(done.out)
    [run] = log.runs
    [result] = run.results
    assert (done.code, log.version, result.rule_id, result.level) == (1, "2.1.0", "lost", "error")
    assert run.tool.driver.rules[result.rule_index].id == "lost"
    assert result.locations[0].physical_location.artifact_location.uri == "books.csv"
    assert LOST in result.message.text

    shop.write({"books.csv": HONEST})
    assert Sarif.model_validate_json(shop.delegit("check", "--format", "sarif").out).runs[0].results == []


def test_sarif_escapes_and_a_finding_keeps_its_identity_when_it_moves():
    deleted = replace(FINDING, path=None, line=None)
    text = report_sarif(Report(findings=(FINDING, replace(FINDING, line=40), deleted)))
    Sarif.model_validate_json(text)
    first, moved, gone = json.loads(text)["runs"][0]["results"]
    assert first["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b%2Cc%3A%FF%23.csv"
    assert "{{0}}" in first["message"]["text"]
    [alone] = json.loads(report_sarif(Report(findings=(replace(FINDING, line=40),))))["runs"][0]["results"]
    assert first["partialFingerprints"] == alone["partialFingerprints"] != moved["partialFingerprints"]
    assert gone["locations"][0]["physicalLocation"]["region"]["startLine"] == 9


def test_sarif_has_all_that_code_scanning_requires():
    [run] = json.loads(report_sarif(Report(findings=(FINDING, Finding("error", "unchecked", "No place")))))["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert all(0 < len(rule[part]["text"]) <= 1024 for part in ("shortDescription", "fullDescription", "help"))
    for result in run["results"]:
        [place] = (location["physicalLocation"] for location in result["locations"])
        assert place["region"].keys() == {"startLine", "startColumn", "endLine", "endColumn"}
        assert place["artifactLocation"]["uri"] and result["partialFingerprints"]["primaryLocationLineHash"]


def test_markdown_keeps_content_as_text():
    html = MarkdownIt().enable("table").render(report_markdown(Report(findings=(FINDING,)), "<b>title"))
    assert html.count("<td>") == 3
    assert "<code>a | `` &lt;img src=x&gt; [x](y) @all {0} 100%\\n::error::\\x1b[2J\\xff</code>" in html
    assert not any(tag in html for tag in ("<img", "<a ", "<b>"))


def test_markdown_of_a_huge_report_fits_in_a_comment():
    text = report_markdown(Report(findings=(replace(FINDING, message="long " * 999),) * 5000))
    assert (len(text) < 65536, "And 4950 more." in text) == (True, True)


def test_check_writes_markdown_and_annotations(shop):
    shop.write({"books.csv": DAMAGED})
    assert "| **lost** | `books.csv:9` |" in shop.delegit("check", "-m", ASKED, "--format", "markdown").out
    assert shop.delegit("check", "-m", ASKED, "--format", "github").out.startswith("::error title=delegit%3A lost,")


def test_content_cannot_start_a_workflow_command():
    annotation, closing = report_github(Report(findings=(FINDING,))).splitlines()
    assert annotation.startswith("::error title=delegit%3A altered,file=a b%2Cc%3A\\xff#.csv,line=3::a |")
    assert ("100%25" in annotation, closing) == (True, "delegit: fail (errors: 1, warnings: 0)")
