"""Every format, as data: what it is called, which files are in it, and where its reader lives."""

from __future__ import annotations

from functools import cache
from typing import Literal, NamedTuple

from delegit.formats.code.languages import LANGUAGES
from delegit.formats.model import Family
from delegit.formats.records.table import LAYOUTS


class Format(NamedTuple):
    name: str
    family: Family
    ordered: bool
    reader: str  # "module:function" below delegit.formats, imported on first use
    files: str = ""  # lower case, between spaces: ".extension", "whole-name" or "prefix*"
    sniff: str = ""  # a pattern that the text's start matches, for files whose name does not tell
    takes: Literal["text", "text and base", "text and name", "bytes"] = "text"
    line_based: bool = False  # subject to the limit on line length
    interpreters: tuple[str, ...] = ()


GENERIC = Format("generic", "data", True, "")

_DATA = (
    Format("csv", "data", False, "data.table:read", ".csv .tsv .tab .psv", takes="text and base", line_based=True),
    Format("jsonl", "data", False, "data.json:read_lines", ".jsonl .ndjson .jsonlines .geojsonl", r'\{".*\}\n\{"'),
    Format(
        "json",
        "data",
        False,
        "data.json:read",
        ".json .geojson .topojson .jsonld .webmanifest .har .avsc .gltf .sarif .arb .xcstrings",
        r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:',
        "text and base",
    ),
    Format(
        "jsonc",
        "data",
        False,
        "data.json:read_relaxed",
        ".jsonc .json5 .code-workspace .code-snippets .eslintrc.json .babelrc .jshintrc .swcrc bun.lock"
        " tsconfig*.json jsconfig*.json settings.json launch.json tasks.json extensions.json keybindings.json"
        " devcontainer.json .devcontainer.json",
    ),
    Format("notebook", "data", True, "data.json:read_notebook", ".ipynb", takes="text and base"),
    Format("yaml", "data", False, "data.yaml:read", ".yaml .yml .cff .clang-format .clang-tidy", "%YAML "),
    Format("toml", "data", False, "data.toml:read", ".toml pipfile cargo.lock poetry.lock uv.lock"),
    Format(
        "xml",
        "data",
        True,
        "data.xml:read",
        ".xml .svg .gpx .kml .tcx .osm .gml .musicxml .mei .urdf .xacro .marcxml .vot .votable .xsd .xsl .xslt .wsdl"
        " .pom .plist .rss .atom .opml .rdf .owl .xlf .xliff .tmx .resx .xaml .csproj .vbproj .fsproj .vcxproj .props"
        " .targets .nuspec .storyboard .xib .graphml .gexf .bpmn .drawio .dita .tei .adx .ttml .xspf",
        r"\s*+<(?:\?xml\s|(?!html)[\w:]++\s[^<>]*xmlns|sdf\s)",
    ),
    Format(
        "ini",
        "data",
        False,
        "data.ini:read",
        ".ini .cfg .env .env.* .properties .editorconfig .gitconfig .gitmodules .npmrc .flake8 .pylintrc pylintrc"
        " .coveragerc .desktop .service .timer .socket .pls",
        r"(?>(?:[ \t]*+(?:[#;].*+)?\n)*)\[[^\]\n]++\]\s++(?>(?:[#;].*+\s++)*)[\w.-]++ *+=",
        line_based=True,
    ),
)
_PROSE = (
    Format(
        "markdown",
        "prose",
        True,
        "prose.markdown:read",
        ".md .markdown .mdx .mdown .mkd .mdc .rmd .qmd",
        line_based=True,
    ),
    Format("rst", "prose", True, "prose.rst:read", ".rst .rest", line_based=True),
    Format("latex", "prose", True, "prose.latex:read", ".tex .ltx .latex", line_based=True),
    Format(
        "text",
        "prose",
        True,
        "prose.plain:read",
        ".text .adoc .asciidoc .org .textile .wiki .rdoc .pod",
        takes="text and base",
        line_based=True,
    ),
)
_OFFICE = (
    Format("docx", "prose", True, "office.docx:read", ".docx .docm .dotx", takes="bytes"),
    Format("xlsx", "data", False, "office.xlsx:read", ".xlsx .xlsm .xltx", takes="bytes"),
)

OTHER_CODE = (
    ".ada .adb .asm .astro .awk .bat .bazel .bzl .clj .cljs .cmake .cmd .cob .coffee .cr .cu .d .dart .el .elm .erl "
    ".ex .exs .f .f90 .f95 .fish .fs .glsl .gql .gradle .graphql .groovy .hs .jl .less .lisp .lua .m .ml .mli .mm "
    ".nim .nix .pas .pl .pm .prisma .proto .ps1 .psm1 .pyx .r .rkt .s .sass .scala .scm .scss .sol .sv .svelte .tcl "
    ".thrift .v .vb .vhd .vhdl .vim .vue .wgsl .zig cmakelists.txt jenkinsfile justfile meson.build "
)
"""Source files that have no grammar here. The generic reader cuts them as code."""


@cache
def formats() -> dict[str, Format]:
    """All formats by name, in the order in which their sniffing patterns are tried."""
    code = [
        Format(
            language.name,
            "prose" if language.name == "html" else "code",
            True,
            "code.reader:read",
            " ".join(language.extensions + language.filenames).lower(),
            r"\s*+(?i:<!doctype html|<html)" if language.name == "html" else "",
            "text and name",
            interpreters=language.interpreters,
        )
        for language in LANGUAGES
    ]
    records = [
        Format(each.name, each.family, each.ordered, "records.reader:read", each.files, each.sniff, "text and name")
        for each in LAYOUTS.values()
    ]
    return {entry.name: entry for entry in (*code, *_DATA, *records, *_PROSE, *_OFFICE, GENERIC)}
