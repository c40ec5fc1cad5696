"""The languages read as code. Each entry says which node types of its grammar make which units."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """One language. Sets of node types are written as words in a string."""

    name: str
    extensions: tuple[str, ...]
    filenames: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()
    grammar: str = ""  # as `parsing.parse` takes it; HTML has a reader of its own and needs none
    units: Mapping[str, str] = {}  # kind of unit -> the node types that make one
    names: Mapping[str, str] = {}  # node type -> the fields or child types that lead to its name, if not "name"
    headed: str = ""  # named by all that stands before the body
    wrappers: str = ""  # add decorators, `export` or a semicolon to the unit inside
    prefixes: str = ""  # decorators and attributes that stand before their unit as siblings
    bodies: str = ""  # list the members of a class or module
    lambdas: str = ""  # make the variable that holds one a function
    maps: str = ""  # literals whose entries are keys
    calls: str = ""  # may declare a test, a suite or an import, by the callee's name
    callees: Mapping[str, str] = {}  # kind of unit -> the callees that declare one
    comments: str = "comment"
    docstrings: bool = False
    strings: str = "string_literal"
    marks: str = ""  # a pattern found in every comment, string and nested definition; nodes without it are skipped


_BRACES = r"""["'`/{\\]"""

_JAVASCRIPT = Language(
    "javascript",
    (".js", ".jsx", ".mjs", ".cjs"),
    interpreters=("node", "nodejs"),
    grammar="javascript",
    units={
        "function": "function_declaration generator_function_declaration function_signature",
        "method": "method_definition method_signature abstract_method_signature",
        "class": "class_declaration abstract_class_declaration class",
        "interface": "interface_declaration",
        "enum": "enum_declaration",
        "namespace": "internal_module",
        "module": "module",
        "type": "type_alias_declaration",
        "variable": "variable_declarator assignment_expression field_definition public_field_definition"
        " property_signature enum_assignment property_identifier",
        "import": "import_statement",
        "key": "pair",
    },
    names={
        "assignment_expression": "left",
        "field_definition": "property",
        "property_identifier": "",
        "import_statement": "source import_require_clause",
        "import_require_clause": "source",
        "pair": "key",
    },
    wrappers="export_statement expression_statement lexical_declaration variable_declaration ambient_declaration",
    prefixes="decorator",
    bodies="class_body interface_body enum_body statement_block",
    lambdas="arrow_function function_expression generator_function",
    maps="object",
    calls="call_expression",
    callees={"test": "it test xit xtest fit", "suite": "describe xdescribe fdescribe suite", "import": "require"},
    comments="comment html_comment",
    strings="string template_string regex jsx_text",
    marks=r"""["'`/{<>\\]""",
)

LANGUAGES: tuple[Language, ...] = (
    Language(
        "python",
        (".py", ".pyi", ".pyw"),
        ("SConstruct", "SConscript"),
        ("python", "python3", "python2", "pypy", "pypy3"),
        grammar="python",
        units={
            "function": "function_definition",
            "class": "class_definition",
            "type": "type_alias_statement",
            "variable": "assignment",
            "import": "import_statement import_from_statement future_import_statement",
            "key": "pair",
        },
        names={
            "assignment": "left",
            "type_alias_statement": "left",
            "import_from_statement": "module_name",
            "future_import_statement": "__future__",
            "aliased_import": "name",
            "pair": "key",
        },
        wrappers="decorated_definition expression_statement",
        bodies="block",
        maps="dictionary",
        docstrings=True,
        strings="string",
        marks=r"""["'#\\]|def\s|class\s|import\s""",
    ),
    _JAVASCRIPT,
    _JAVASCRIPT._replace(
        name="typescript",
        extensions=(".ts", ".mts", ".cts"),
        interpreters=("deno", "bun", "ts-node", "tsx"),
        grammar="typescript.typescript",
    ),
    _JAVASCRIPT._replace(name="tsx", extensions=(".tsx",), interpreters=(), grammar="typescript.tsx"),
)
