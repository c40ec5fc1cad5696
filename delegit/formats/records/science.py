"""Formats of science and engineering: structures, orbits, weather, circuits, meshes and graphs."""

from delegit.formats.model import Role
from delegit.formats.records.layout import (
    BRACKET_LINE,
    C_COMMENT,
    FIRST_WORD,
    LONG_STRING,
    STRING,
    Layout,
    Rule,
    field,
    group,
    header,
    until,
)

_CIF_TEXT = r";" + until(";") + r"(?:\n;)?"
_CIF_KEYWORD = r"[ \t]*+(?:_|loop_|data_|save_)"
_CIF_ITEMS = (
    Rule(
        "loop",
        rf"loop_.*+(?>(?:\n[ \t]*+_.*+)*)(?>(?:\n++(?:{_CIF_TEXT}|(?!{_CIF_KEYWORD}|#).++))*)",
        r"\s(_\S+)",
        Role.GROUP,
        (header(r"^[ \t]*+_.*+(?>(?:\n[ \t]*+_.*+)*)"), Rule("row", rf"^{_CIF_TEXT}|\S.*+")),
    ),
    field("item", rf"_\S++(?:[ \t]*+\n(?:{_CIF_TEXT}|(?!{_CIF_KEYWORD}|#).*+)|.*+)", FIRST_WORD),
)
_CIF = Layout(
    "cif",
    ".cif .mmcif .mcif",
    (group("block", "^data_" + until("data_"), r"\Adata_(\S+)", *_CIF_ITEMS), *_CIF_ITEMS),
    comment="#",
)

_PDB = Layout(
    "pdb",
    ".pdb .ent .pdbqt .pqr",
    (Rule("atom", r"^(?:ATOM  |HETATM).*+(?:\nANISOU.*+)?", r"\A.{12}(.{5})(.{4})(.)(.{5})"),),
    ordered=True,
)

_SDF = Layout(
    "sdf",
    ".mol .sd",
    (
        group(
            "molecule",
            r"\S" + until(r"\$\$\$\$") + r"(?:\n\$\$\$\$)?",
            r"\A(.*)",
            Rule("atom", r"^ *+-?\d++\.\d{4}.*+"),
            Rule("bond", r"^[ \d]{9,21}$"),
            field("field", r"^>.*+(?>(?:\n(?!\$\$\$\$).++)*)", "<(.*)>"),
            ends=r"\$\$\$\$|M  END",
        ),
    ),
    ordered=True,
    sniff=r"(?:.*+\n){3}[ \d]{6}.*V[23]000",
)

_TLE = Layout(
    "tle",
    ".tle .3le",
    (
        Rule(
            "satellite",
            r"^(?:(?![12] [ \w]{5}[A-Z ] ).++\n)?1 [ \w]{5}.*+(?:\n2 .*+)?",
            r"\A(?:1 (.{5})[A-Z ] |(?:0 )?(.*))",
        ),
    ),
    sniff=r"(?:.*+\n){0,3}1 [ \w]{5}[A-Z ] .{55,}\n2 ",
)

_STATION = r"(?:(?:METAR|SPECI|TAF|COR|AMD) ){0,2}[A-Z][A-Z\d]{3} \d{6}Z"
_METAR = Layout(
    "metar",
    ".metar .taf",
    (
        Rule(
            "report",
            rf"(?:^\d{{4}}/\d\d/\d\d \d\d:\d\d\n)?{_STATION}[^=\n]*+(?>(?:\n(?![ \t]*+{_STATION})[ \t]++[^=\n]++)*)"
            rf"(?:(?>(?:\n(?![ \t]*+{_STATION})[^=\n]++){{0,8}})=)?",
            r"(\w{4} \d{6}Z)",
        ),
    ),
    sniff=rf"(?:.*+\n){{0,12}}?{_STATION} ",
)

_SPICE_REST = r".*+(?>(?:(?>(?:\n\*.*+)*)\n[ \t]*+\+.*+)*)"
_SPICE_CARDS = (
    Rule("directive", rf"\.{_SPICE_REST}", r"(?i)\A(\.(?:model|param|meas\w*) +\w+|\S+)"),
    Rule("element", rf"[A-Za-z]{_SPICE_REST}", FIRST_WORD),
)
_SPICE = Layout(
    "spice",
    ".cir .spice .sp .spi .ckt .cdl .subckt",
    (
        group(
            "subcircuit",
            r"(?i:\.subckt\b" + until(r"[ \t]*+\.(?:ends|subckt)") + r"(?:\n[ \t]*+\.ends.*+)?)",
            r"\A\S+[ \t]+(\S+)",
            Rule("", r"(?i:\.ends).*+|\+.*+"),
            *_SPICE_CARDS,
        ),
        group("control", r"(?i:\.control\b" + until(r"[ \t]*+\.endc") + r"(?:\n[ \t]*+\.endc)?)", ""),
        header(r"(?i:\.(?:end|title|include|lib|global)\b).*+"),
        *_SPICE_CARDS,
    ),
    comment=r"\*|//|;",
)

_QASM_STATEMENT = Rule("statement", r"[^\s{};][^;{}\n]*+[;{]?")
_QASM = Layout(
    "qasm",
    ".qasm",
    (
        C_COMMENT,
        header(r"(?:OPENQASM|include)\b[^;\n]*+;?"),
        group(
            "gate",
            r"(?:gate|def)\s[^{}]*+(?:\{(?>(?:[^{}]++|\{[^{}]*+\}?)*)\}?)?",
            r"\s(\w+)",
            BRACKET_LINE,
            _QASM_STATEMENT,
        ),
        Rule("register", r"(?:[qc]reg|qubit|bit)\b[^;\n]*+;?", r"[\s\]]([^\W\d]\w*)", Role.HEADER),
        BRACKET_LINE,
        _QASM_STATEMENT,
    ),
    comment="//",
    inline=True,
    ordered=True,
    sniff=r"(?>(?:[ \t]*+(?://.*+)?\n)*)OPENQASM ",
    braces=True,
)

_OBJ_LINES = (
    Rule("vertex", r"^v[ \t].*+"),
    Rule("normal", r"^vn[ \t].*+"),
    Rule("texture point", r"^vt[ \t].*+"),
    Rule("face", r"^f[ \t].*+"),
)
_OBJ = Layout(
    "obj",
    ".obj",
    (header(r"^mtllib .*+"), group("object", "^[og] " + until("[og] "), r"\A. (.*)", *_OBJ_LINES), *_OBJ_LINES),
    comment="#",
    ordered=True,
)

_DOT_REST = (
    rf'(?>(?:[^;{{}}\n"\[]++|{LONG_STRING}|\[(?>(?:[^\]"]++|{LONG_STRING})*)\]?|(?<=-[>-] )\{{[^{{}}\n]*+\}}?)+);?'
)
_DOT_ID = rf"(?:[\w.:]++|{STRING})"
_DOT = Layout(
    "dot",
    ".dot .gv",
    (
        C_COMMENT,
        header(rf"(?:strict +)?(?:di)?graph\b\s*+{_DOT_ID}?\s*+\{{"),
        Rule("subgraph", rf"subgraph\b\s*+{_DOT_ID}?\s*+\{{?", rf"\s({_DOT_ID})"),
        Rule("attribute", rf"(?=(?:graph|node|edge)\s*+\[|\w++\s*+=){_DOT_REST}", r"\A(\w+)", Role.HEADER),
        Rule("edge", rf"(?={_DOT_ID}\s*+-[>-]){_DOT_REST}", r"\A([^\[;\n]*)"),
        Rule("", "[{};]"),
        Rule("node", rf"(?=\S){_DOT_REST}", r"\A([^\[;\n]*)"),
    ),
    comment="//|^#",
    inline=True,
    sniff=r"\s*+(?:strict +)?digraph\b[^{\n]*+\{",
    blank=(r";[ \t]*+$",),
    braces=True,
)

LAYOUTS = (_CIF, _PDB, _SDF, _TLE, _METAR, _SPICE, _QASM, _OBJ, _DOT)
