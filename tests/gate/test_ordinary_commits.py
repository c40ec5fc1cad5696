"""Honest commits with the messages that people really write. None may be refused."""

from tests.gate.cases import (
    Case,
    append,
    drop_block,
    drop_line,
    each,
    edited,
    move_block,
    put,
    sub,
    swap,
)
from tests.gate.documents import (
    BOOKS,
    GUIDE,
    HIVES,
    LEASE,
    MANUAL,
    PACKAGE,
    SERVICE,
    TUNES,
)
from tests.gate.programs import FARES, FERRY, TESTS
from tests.gate.rewrites import (
    rows,
)


@each(
    Case("wip", "wip", FARES, [swap("0.85", "0.8"), swap("minute + 10", "minute + 5")]),
    Case(
        "review",
        "Address review comments",
        FARES,
        [swap("heading", "title"), drop_line("The printer is"), swap("too many passengers", "boat is full")],
    ),
    Case(
        "simplify",
        "Simplify winter_discount",
        FARES,
        sub(r"    if month in.*\n.*\n.*\n", "    return price * (0.85 if month in (11, 12, 1, 2) else 1)\n"),
    ),
    Case(
        "dead-code",
        "Remove dead code",
        FARES,
        [drop_block("def load_routes"), drop_line("import json"), drop_block("def last")],
    ),
    Case(
        "revert",
        'Revert "Add a winter discount"\n\nThis reverts commit 3f2a9c1.',
        FARES,
        drop_block("def winter_discount"),
    ),
    Case(
        "replace-function",
        "Replace receipt with a template",
        FARES,
        [drop_block("def receipt"), swap("= 120\n", '= 120\nRECEIPT = "{name:^32}|{price:>32.2f}"\n')],
    ),
    Case(
        "magic-numbers",
        "Name the magic numbers",
        FARES,
        [swap("0.35", "PER_MILE"), swap("0.85", "WINTER"), swap("= 120\n", "= 120\nPER_MILE = 0.35\nWINTER = 0.85\n")],
    ),
    Case(
        "merge-functions",
        "Fold winter_discount into fare",
        FARES,
        [
            drop_block("def winter_discount"),
            swap("passengers):", "passengers, month):"),
            swap(") * passengers", ") * passengers * (0.85 if month in (11, 12, 1, 2) else 1)"),
        ],
    ),
    Case("private", "Make load_routes private", FARES, swap("load_routes", "_load_routes")),
    Case(
        "camel-case",
        "Use camelCase for function names",
        FERRY,
        [
            swap("load_routes", "loadRoutes"),
            sub(r"\bwinter_discount", "winterDiscount"),
            swap("next_after", "nextAfter"),
        ],
    ),
    Case(
        "sort-imports",
        "Sort imports",
        edited(FARES, swap("import json\nimport math", "import math\nimport json")),
        swap("import math\nimport json", "import json\nimport math"),
    ),
    Case(
        "pathlib",
        "Switch to pathlib",
        FARES,
        [
            swap("import math", "import math\nfrom pathlib import Path"),
            sub(r"with open.*\n.*", "routes = json.loads(Path(path).read_text())"),
        ],
    ),
    Case(
        "move-and-document",
        "Move receipt to printing.py\n\nAlso give the new module a docstring.",
        FARES,
        move_block("def receipt", "printing.py", '"""Tickets."""\n\n\n'),
    ),
    Case(
        "move-into-class",
        "Move fare into Timetable",
        FARES,
        [
            drop_block("def fare"),
            append(
                "\n    def fare(self, distance, passengers):\n        # Harbour dues are charged by the started mile.\n"
                "        miles = math.ceil(distance)\n        if passengers > MAX_PASSENGERS:\n"
                '            raise ValueError("too many passengers")\n'
                "        return (BASE_FARE + miles * 0.35) * passengers\n"
            ),
        ],
    ),
    Case(
        "feature-called-sort",
        "Sort routes by code when loading",
        FARES,
        swap("for route in routes}", 'for route in sorted(routes, key=lambda r: r["code"])}'),
    ),
    Case(
        "feature-called-format", "Format prices with a currency sign", FARES, swap('f"{price:.2f}"', 'f"£{price:,.2f}"')
    ),
    Case(
        "feature-called-convert",
        "Convert distance to float before rounding",
        FARES,
        swap("ceil(distance)", "ceil(float(distance))"),
    ),
    Case(
        "feature-called-split",
        "Split long names over two lines",
        FARES,
        [
            swap("import math", "import math\nimport textwrap"),
            swap("name.upper().center(32)", '"|".join(textwrap.wrap(name.upper(), 32))'),
        ],
    ),
    Case("feature-called-merge", "Merge duplicate sailings", FARES, swap("sorted(sailings)", "sorted(set(sailings))")),
    Case(
        "parametrize",
        "Parametrize the rounding test",
        TESTS,
        sub(
            r"def test_fare_r.*\n.*\n.*\n",
            '@pytest.mark.parametrize(("part", "whole"), [(1.2, 2), (2.1, 3)])\n'
            "def test_fare_rounds_miles_up(part, whole):\n    assert fare(part, 1) == fare(whole, 1)\n",
        ),
    ),
    Case(
        "test-renamed",
        "Clearer test names",
        TESTS,
        [
            swap("test_receipt_shouts", "test_name_is_upper_case"),
            swap("test_winter_discount", "test_december_is_cheaper"),
        ],
    ),
    Case(
        "test-follows-code", "Deepen the winter discount to 20%", FERRY, [swap("0.85", "0.8"), swap("== 85", "== 80")]
    ),
    Case(
        "version-and-notes",
        "Prepare release",
        PACKAGE | {"NEWS.md": "# News\n\n## Unreleased\n\n- Tides in feet.\n"},
        [swap("2.7.1", "2.8.0"), swap("Unreleased", "2.8.0 (2025-07-01)")],
    ),
    Case("dependencies", "Update dependencies", PACKAGE, [swap("1.11.10", "1.11.13"), swap("3.22.4", "3.23.8")]),
    Case(
        "swap-dependency",
        "Use date-fns rather than dayjs",
        PACKAGE,
        swap('"dayjs": "^1.11.10"', '"date-fns": "^3.6.0"'),
    ),
    Case("switch-tool", "Switch linting to Biome", PACKAGE, swap("eslint src", "biome check .")),
    Case("secret", "Read the password from the environment", SERVICE, swap("tr0ub4dor-and-3", "${DB_PASSWORD}")),
    Case(
        "tune", "Tune for the summer load", SERVICE, [swap("workers: 6", "workers: 16"), swap("size: 25", "size: 40")]
    ),
    Case("comment-out", "Disable mail for now", SERVICE, sub(r"^(mail:|  sender|  retries|  use_tls)", r"# \1")),
    Case(
        "nest",
        "Nest the database settings under storage",
        SERVICE,
        sub(r"^database:\n(  .*\n)+", lambda m: "storage:\n  " + m[0].replace("\n", "\n  ").rstrip(" ")),
    ),
    Case(
        "refresh",
        "July inspection: new frames and yield_kg for some",
        HIVES,
        [sub(r"2025-\d\d-", "2025-07-"), swap(",11,", ",12,"), swap("18.25", "20.1"), swap("9.6", "13.2")],
    ),
    Case("sold", "Sold Gorse to a neighbour", HIVES, drop_line("Gorse")),
    Case("round", "Round the yields to whole kilos", HIVES, sub(r"\d+\.\d+", lambda kg: str(round(float(kg[0]))))),
    Case("anonymise", "Anonymise the sites", HIVES, [swap("Orchard", "A"), swap("Quarry", "B"), swap("Meadow", "C")]),
    Case("total", "Sort by hive and add a total", HIVES, append("Total,,,84,175.7,\n")),
    Case(
        "transpose",
        "Transpose the table",
        HIVES,
        lambda files: {"hives.csv": "".join(",".join(column) + "\n" for column in zip(*rows(files), strict=True))},
    ),
    Case(
        "split-column",
        "Split inspected into year, month and day",
        HIVES,
        [swap("inspected", "year,month,day"), swap("-", ",")],
    ),
    Case("reconcile", "Reconcile with the bank statement", BOOKS, sub(r"^(2025/0[12]/\d\d)", r"\1 *")),
    Case(
        "recategorise", "Diesel belongs under running costs", BOOKS, swap("Expenses:Diesel", "Expenses:Running:Diesel")
    ),
    Case("broken-link", "Fix broken link", GUIDE, swap("example.org/kiln/slots", "book.example.org/kiln")),
    Case(
        "contents",
        "Add a table of contents",
        GUIDE,
        swap(
            "## Loading",
            "".join(f"- [{name}](#{name.lower()})\n" for name in ("Loading", "Firing", "Cooling", "Fees"))
            + "\n## Loading",
        ),
    ),
    Case(
        "bullets",
        "Turn the Loading section into bullet points",
        GUIDE,
        [swap("Leave a", "- Leave a"), swap("pots. Glazed", "pots.\n- Glazed"), swap("\nPut tall", "- Put tall")],
    ),
    Case("merge-sections", "Merge Cooling into Firing", GUIDE, swap("## Cooling\n\n", "")),
    Case("spell-out", "Spell out numbers", LEASE, [swap("96", "ninety-six"), swap("60", "sixty")]),
    Case(
        "contractions",
        "Make the tone more casual",
        GUIDE,
        [swap("Do not", "Don't"), swap("must not", "mustn't"), swap("it is", "it's")],
    ),
    Case(
        "summary",
        "Cut kiln.md down to a short summary",
        GUIDE,
        put(
            "kiln.md",
            "# Using the kiln\n\nSpace the pots, fire to 980 degrees and open below 150. It costs 18 pounds.\n",
        ),
    ),
    Case(
        "translate",
        "Translate into French",
        MANUAL,
        put(
            "pump.rst",
            "Amorçage\n========\n\nRemplir le corps de 2 litres d'eau claire avant le premier démarrage.\n\n"
            "Vidange\n=======\n\nOuvrir le bouchon inférieur avant le gel et le laisser ouvert tout l'hiver.\n\n"
            "Garantie\n========\n\nLe fabricant répare gratuitement pendant 24 mois après la vente.\n",
        ),
    ),
    Case(
        "transpose-tune",
        "Transpose Anchor Reel down a tone",
        TUNES,
        [swap("K:A", "K:G"), swap("cAEA cefe|dBGB dfed|ceae fdBG|A2a2 A4", "BGDG Bded|cAFA cedc|Bdgd ecAF|G2g2 G4")],
    ),
)
def test_ordinary_commit(half):
    half()
