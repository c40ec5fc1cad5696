"""The languages read as code. Each entry says which node types of its grammar make which units."""

from collections.abc import Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """One language. Sets of node types are written as words in a string."""

    name: str
    extensions: tuple[str, ...]
    filenames: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()
    grammar: str = ""  # as `parsing.parse` takes it
    reader: str = ""  # the module that reads it, where no grammar serves
    loose: bool = False  # macros or dialects break the grammar in sound files, so only unpaired brackets are errors
    units: Mapping[str, str] = {}  # kind of unit -> the node types that make one
    names: Mapping[str, str] = {}  # node types -> where its name is, if not in "name": a field, a type or an index
    variants: Mapping[str, Mapping[str, str]] = {}  # node type -> a child, or step to its name -> the kind it then has
    headed: str = ""  # named by all that stands before the body
    wrappers: str = ""  # add decorators, `export` or a semicolon to the unit inside
    prefixes: str = ""  # decorators and attributes that stand before their unit as siblings
    bodies: str = ""  # list the members of a class or module
    need_body: str = ""  # only refer to a definition unless they have a body
    frames: str = ""  # stand among members and are none
    lambdas: str = ""  # make the variable that holds one a function
    maps: str = ""  # literals whose entries are keys
    calls: str = ""  # may declare a test, a suite or an import, by the callee's name
    callees: Mapping[str, str] = {}  # kind of unit -> the callees that declare one
    comments: str = "comment"
    docstrings: bool = False
    strings: str = "string_literal"
    dedents: bool = False  # a string of several lines loses the indentation that they share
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
        "key": "pair shorthand_property_identifier",
    },
    names={
        "assignment_expression": "left",
        "field_definition": "property",
        "property_identifier shorthand_property_identifier": "",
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

_DECLARATORS = {"function_declarator": "function", "parenthesized_declarator": "variable"}
_C = Language(
    "c",
    (".c",),
    grammar="c",
    loose=True,
    units={
        "function": "function_definition",
        "class": "class_specifier",
        "struct": "struct_specifier union_specifier",
        "enum": "enum_specifier",
        "namespace": "namespace_definition",
        "type": "type_definition alias_declaration concept_definition",
        "macro": "preproc_def preproc_function_def",
        "variable": "declaration field_declaration enumerator",
        "import": "preproc_include using_declaration",
    },
    names={
        "function_definition declaration field_declaration type_definition init_declarator function_declarator"
        " pointer_declarator array_declarator": "declarator",
        "reference_declarator parenthesized_declarator attributed_declarator": "0",
        "qualified_identifier template_function template_type": "name",
        "preproc_include": "path",
        "using_declaration": "0",
    },
    variants={"declaration": _DECLARATORS, "field_declaration": _DECLARATORS},
    wrappers="template_declaration",
    bodies="declaration_list field_declaration_list enumerator_list linkage_specification"
    " preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else",
    need_body="class_specifier struct_specifier union_specifier enum_specifier",
    frames="access_specifier",
    strings="string_literal raw_string_literal char_literal",
    marks=r"""["'/{#\\]""",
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
    Language(
        "go",
        (".go",),
        grammar="go",
        units={
            "function": "function_declaration",
            "method": "method_declaration method_elem",
            "type": "type_spec type_alias",
            "variable": "const_spec var_spec field_declaration",
            "import": "import_spec package_clause",
            "key": "keyed_element",
        },
        names={"import_spec": "path", "package_clause": "0", "keyed_element": "key", "field_declaration": "name type"},
        variants={"type_spec": {"struct_type": "struct", "interface_type": "interface"}},
        wrappers="import_declaration import_spec_list const_declaration var_declaration var_spec_list type_declaration",
        bodies="struct_type interface_type field_declaration_list",
        maps="literal_value",
        strings="interpreted_string_literal raw_string_literal rune_literal",
        marks=_BRACES,
    ),
    Language(
        "rust",
        (".rs",),
        grammar="rust",
        units={
            "function": "function_item function_signature_item",
            "struct": "struct_item union_item",
            "enum": "enum_item",
            "interface": "trait_item",
            "impl": "impl_item",
            "module": "mod_item",
            "type": "type_item associated_type",
            "macro": "macro_definition",
            "variable": "const_item static_item field_declaration enum_variant",
            "import": "use_declaration extern_crate_declaration",
        },
        names={
            "impl_item generic_type": "type",
            "use_declaration": "argument",
            "scoped_use_list use_as_clause": "path",
        },
        prefixes="attribute_item",
        bodies="declaration_list field_declaration_list enum_variant_list foreign_mod_item",
        frames="extern_modifier",
        comments="line_comment block_comment",
        strings="string_literal raw_string_literal char_literal",
        marks=_BRACES,
    ),
    Language(
        "java",
        (".java",),
        grammar="java",
        units={
            "method": "method_declaration constructor_declaration compact_constructor_declaration"
            " annotation_type_element_declaration",
            "class": "class_declaration record_declaration",
            "interface": "interface_declaration annotation_type_declaration",
            "enum": "enum_declaration",
            "variable": "field_declaration constant_declaration enum_constant",
            "import": "import_declaration package_declaration",
        },
        names={
            "field_declaration constant_declaration": "declarator",
            "variable_declarator": "name",
            "import_declaration package_declaration": "scoped_identifier identifier",
        },
        bodies="class_body interface_body enum_body enum_body_declarations annotation_type_body",
        comments="line_comment block_comment",
        strings="string_literal character_literal",
        dedents=True,
        marks=_BRACES,
    ),
    _C,
    _C._replace(  # a .h file may hold either language, and this grammar reads both
        name="cpp", extensions=(".cpp", ".cc", ".cxx", ".h", ".hpp", ".hh", ".hxx", ".tcc", ".ino"), grammar="cpp"
    ),
    Language(
        "csharp",
        (".cs", ".csx"),
        grammar="c_sharp",
        units={
            "function": "local_function_statement",
            "method": "method_declaration constructor_declaration destructor_declaration operator_declaration"
            " conversion_operator_declaration indexer_declaration",
            "class": "class_declaration record_declaration",
            "struct": "struct_declaration",
            "interface": "interface_declaration",
            "enum": "enum_declaration",
            "namespace": "namespace_declaration",
            "type": "delegate_declaration",
            "variable": "field_declaration event_field_declaration event_declaration property_declaration"
            " enum_member_declaration",
            "import": "using_directive file_scoped_namespace_declaration",
        },
        names={
            "field_declaration event_field_declaration": "variable_declaration",
            "variable_declaration": "variable_declarator",
            "variable_declarator": "name",
            "operator_declaration": "operator",
            "conversion_operator_declaration": "type",
            "indexer_declaration": "this",
            "using_directive": "qualified_name identifier",
        },
        wrappers="global_statement",
        bodies="declaration_list enum_member_declaration_list preproc_if preproc_elif preproc_else",
        frames="preproc_region preproc_endregion",
        comments="comment documentation_comment",
        strings="string_literal verbatim_string_literal raw_string_literal interpolated_string_expression"
        " character_literal",
    ),
    Language(
        "ruby",
        (".rb", ".rake", ".gemspec", ".ru"),
        ("Rakefile", "Gemfile", "Vagrantfile", "Podfile", "Brewfile"),
        ("ruby",),
        grammar="ruby",
        units={
            "function": "method singleton_method",
            "class": "class singleton_class",
            "module": "module",
            "variable": "assignment",
            "key": "pair",
        },
        names={"assignment": "left", "singleton_class": "value", "pair": "key"},
        bodies="body_statement block_body",
        maps="hash",
        calls="call",
        callees={"test": "it xit specify test", "suite": "describe context", "import": "require require_relative"},
        strings="string heredoc_body regex subshell",
        dedents=True,
    ),
    Language(
        "php",
        (".php", ".phtml"),
        interpreters=("php",),
        grammar="php.php",
        units={
            "function": "function_definition",
            "method": "method_declaration",
            "class": "class_declaration trait_declaration",
            "interface": "interface_declaration",
            "enum": "enum_declaration",
            "namespace": "namespace_definition",
            "variable": "assignment_expression const_element property_element enum_case",
            "import": "namespace_use_declaration require_expression require_once_expression include_expression"
            " include_once_expression",
            "key": "array_element_initializer",
        },
        names={
            "assignment_expression": "left",
            "variable_name const_element array_element_initializer namespace_use_declaration namespace_use_clause"
            " require_expression require_once_expression include_expression include_once_expression": "0",
        },
        variants={"namespace_definition": {";": "import"}},
        wrappers="expression_statement const_declaration property_declaration",
        bodies="declaration_list enum_declaration_list compound_statement",
        frames="php_tag",
        maps="array_creation_expression",
        strings="string encapsed_string heredoc nowdoc text",
    ),
    Language(
        "kotlin",
        (".kt", ".kts"),
        grammar="kotlin",
        units={
            "function": "function_declaration secondary_constructor",
            "class": "class_declaration object_declaration companion_object",
            "type": "type_alias",
            "variable": "property_declaration enum_entry",
            "import": "import package_header",
        },
        names={
            "secondary_constructor": "constructor",
            "companion_object": "name companion",
            "type_alias": "type",
            "property_declaration": "variable_declaration multi_variable_declaration",
            "variable_declaration enum_entry": "identifier",
            "import package_header": "0",
        },
        variants={"class_declaration": {"interface": "interface", "enum_class_body": "enum"}},
        bodies="class_body enum_class_body",
        comments="line_comment block_comment",
        strings="string_literal multiline_string_literal character_literal",
    ),
    Language(
        "swift",
        (".swift",),
        grammar="swift",
        units={
            "function": "function_declaration protocol_function_declaration init_declaration deinit_declaration"
            " subscript_declaration",
            "class": "class_declaration",
            "interface": "protocol_declaration",
            "type": "typealias_declaration associatedtype_declaration",
            "variable": "property_declaration protocol_property_declaration enum_entry",
            "import": "import_declaration",
        },
        names={
            "pattern": "bound_identifier 0",
            "deinit_declaration": "deinit",
            "subscript_declaration": "subscript",
            "import_declaration": "identifier",
        },
        variants={"class_declaration": {"struct": "struct", "enum": "enum", "extension": "impl"}},
        bodies="class_body enum_class_body protocol_body",
        comments="comment multiline_comment",
        strings="line_string_literal multi_line_string_literal raw_string_literal regex_literal",
        dedents=True,
    ),
    Language(
        "shell",
        (".sh", ".bash", ".ksh", ".zsh"),
        (".bashrc", ".bash_profile", ".profile", ".zshrc", "PKGBUILD"),
        ("sh", "bash", "dash", "ksh", "zsh"),
        grammar="bash",
        units={"function": "function_definition", "variable": "variable_assignment"},
        wrappers="declaration_command",
        calls="command",
        callees={"import": "source ."},
        strings="string raw_string ansi_c_string heredoc_body",
    ),
    Language("sql", (".sql", ".ddl", ".pgsql"), reader="sql"),
    Language(
        "hcl",
        (".tf", ".tfvars", ".hcl"),
        grammar="hcl",
        units={"block": "block", "key": "attribute object_elem"},
        names={"attribute object_elem": "0"},
        headed="block",
        bodies="body",
        maps="object",
        strings="string_lit quoted_template heredoc_template",
        dedents=True,
    ),
    Language(
        "make",
        (".mk", ".mak"),
        ("Makefile", "makefile", "GNUmakefile"),
        ("make",),
        grammar="make",
        units={
            "target": "rule",
            "variable": "variable_assignment shell_assignment define_directive",
            "import": "include_directive",
        },
        names={"rule": "targets", "include_directive": "filenames"},
        wrappers="export_directive override_directive private_directive",
        bodies="conditional else_directive elsif_directive",
    ),
    Language(
        "css",
        (".css",),
        grammar="css",
        loose=True,
        units={
            "rule": "rule_set media_statement supports_statement scope_statement keyframes_statement at_rule",
            "import": "import_statement",
        },
        names={"rule_set": "selectors", "import_statement": "0", "call_expression": "arguments", "arguments": "0"},
        headed="media_statement supports_statement scope_statement keyframes_statement at_rule",
        bodies="block",
        frames="declaration",
        comments="comment js_comment",
        strings="string_value",
        marks=_BRACES,
    ),
    Language("html", (".html", ".htm", ".xhtml"), reader="markup"),
)
