"""Collections of entries whose order means nothing: books, calendars, logs, catalogues."""

from delegit.formats.model import Role
from delegit.formats.records.layout import BLOCK, INDENTED, STRING, Layout, Rule, field, header, until

_DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
_LEDGER = Layout(
    "ledger",
    ".ledger .ldg .journal .hledger .beancount .bean",
    (
        Rule("price", rf"^(?:P {_DATE}|{_DATE} +price ).*+{INDENTED}", rf"({_DATE})(?: +price| [\d:]+)? +(\S+)"),
        Rule(
            "directive",
            rf"^{_DATE} +(?:open|close|balance|pad|note|document|commodity|event|query|custom) .*+{INDENTED}",
            r"\A(\S+) +(\S+) +(\S+)",
        ),
        Rule(
            "transaction",
            rf"^(?:\d++[-/.]\d|[=~] ).*+{INDENTED}",
            r'\A(\S+)[ \t]*+(?:[*!] *+|txn +)?(?:\([^)\n]*+\) *+)?"?([^;"\n]*)',
        ),
        Rule("comment", r"^comment$" + until("end comment") + r"(?:\nend comment)?", role=Role.COMMENT),
        header(rf"^(?:account|commodity|payee|tag|alias|include|option|plugin|apply|year|[CDNY]) .*+{INDENTED}"),
    ),
    comment=r";|^[#%*|]",
    inline=True,
    sniff=rf"(?:.*\n){{0,40}}?{_DATE}[ =].*\n[ \t]++[\[(]?[^\W\d][\w ]*+:[^\W\d]",
)

_BRACED = r"\{(?>(?:[^{}]++|\{(?>(?:[^{}]++|\{[^{}]*+\}?)*)\}?)*)\}?"
_BIBTEX = Layout(
    "bibtex",
    ".bib .bibtex",
    (
        Rule("comment", r"@(?i:comment)\b" + until(r"[ \t]*+@|\n"), role=Role.COMMENT),
        header(r"@(?i:string|preamble)\b" + until(r"[ \t]*+[@%]|\n")),
        Rule(
            "entry",
            r"@\w++\s*+[{(].*+(?>(?:\n(?![ \t]*+(?:@\w++\s*+[{(]|[})][ \t]*+$)|\n{1,3}%).*+)*)(?:\n[ \t]*+[})])?",
            r"[{(]\s*([^,\s]+)",
            inner=(
                field("field", rf'(?<![\w-])[\w-]++\s*+=\s*+(?>(?:{_BRACED}|"[^"]*+"|[^,{{}}"\n]++)*)', r"\A([\w-]+)"),
            ),
        ),
    ),
    comment="%",
    blank=(r",(?=\s*+(?:[\w-]++\s*+=|[})]))",),
    braces=True,
)

_PROPERTY = r"^(?!BEGIN:|END:)[\w.-]++[:;].*+(?>(?:\n[ \t].*+)*)"
_PROPERTIES = (field("property", _PROPERTY, r"\A([\w.-]+)"),)
_UNFOLD = ((r"\n[ \t]", ""), (r"\\[nN]", "\n"), (r"\\,", ","), (r"\\;", ";"))


def _component(kind: str, tag: str, title: str = "SUMMARY", role: Role = Role.RECORD) -> Rule:
    pattern = f"^BEGIN:{tag}" + until(f"END:{tag}|BEGIN:{tag}|END:VCALENDAR") + rf"(?:\nEND:{tag})?"
    return Rule(kind, pattern, rf"^{title}(?:;[^:\n]*+)?:(.*)", role, _PROPERTIES, f"END:{tag}")


_ICALENDAR = Layout(
    "icalendar",
    ".ics .ical .ifb .vcs",
    (
        _component("event", "VEVENT"),
        _component("to-do", "VTODO"),
        _component("journal", "VJOURNAL"),
        _component("free time", "VFREEBUSY", "UID"),
        _component("time zone", "VTIMEZONE", "TZID", Role.HEADER),
        header(rf"{_PROPERTY}|^(?:BEGIN|END):.*+"),
    ),
    sniff=r"\s*+BEGIN:VCALENDAR",
    replace=_UNFOLD,
)
_VCARD = Layout("vcard", ".vcard", (_component("contact", "VCARD", "FN"),), sniff=r"\s*+BEGIN:VCARD", replace=_UNFOLD)

_GEDCOM = Layout(
    "gedcom",
    ".ged .gedcom",
    (
        header(r"^[ \t]*+0 (?:HEAD|TRLR)" + until(r"[ \t]*+0 ")),
        Rule(
            "record",
            r"^[ \t]*+0 " + until(r"[ \t]*+0 "),
            (r"\A0 @([^@\n]+)@", r"^[ \t]*1 (?:NAME|TITL) ([^/\n]*)/?([^/\n]*)"),
            inner=(field("field", r"^[ \t]*+1 .*+(?>(?:\n[ \t]*+[2-9] .*+)*)", r"\A1 (\S+)"),),
        ),
    ),
    sniff=r"\s*+0 HEAD",
)

_PGN_TAG = r'\[\w++ ".*+'
_PGN = Layout(
    "pgn",
    ".pgn",
    (
        Rule(
            "game",
            rf"^{_PGN_TAG}(?>(?:\n\n?(?!\[Event ){_PGN_TAG})*)" + until(_PGN_TAG),
            (r'^\[White "(.*)"', r'^\[Black "(.*)"', r'^\[Date "(\d.*)"'),
            inner=(field("tag", f"^{_PGN_TAG}", r"\[(\w+)"), Rule("comment", r"\{[^{}]*+\}", role=Role.COMMENT)),
            ends=r"1-0|0-1|1/2-1/2|\*|\}",
        ),
    ),
    sniff=r'\s*+\[Event "',
    blank=(r'^(\[)\w++ (").*("\])', "[{}]"),
)

_PO_NOTES = r"^(?>(?:#.*+\n)*)"
_PO_LINES = r'(?>(?:\n[ \t]*+(?:"|msgid_plural|msgstr).*+)*)'
_PO_COMMENT = Rule("comment", r"^#(?![:,]).*+(?>(?:\n#(?![:,]).*+)*)", role=Role.COMMENT)
_GETTEXT = Layout(
    "gettext",
    ".po .pot",
    (
        Rule("header", rf'{_PO_NOTES}msgid ""(?=\nmsgstr){_PO_LINES}', role=Role.HEADER, inner=(_PO_COMMENT,)),
        Rule(
            "message",
            rf'{_PO_NOTES}(?:msgctxt .*+(?>(?:\n".*+)*)(?:\nmsgid .*+)?|msgid .*+){_PO_LINES}',
            (r'^msgctxt "(.*)"', r'^msgid (?:""\n)?"(.*)"'),
            inner=(_PO_COMMENT,),
            ends='"',
        ),
        Rule("comment", r"^#.*+(?>(?:\n#.*+)*)", role=Role.COMMENT),
    ),
    blank=(r"^#[.~|,:]?", r'^msg[\w\[\]]++ (")', r'"[ \t]*+$(?!\n")'),
    replace=((r'"\n"', ""), (r"\\n", "\n"), (r"\\t", "\t"), (r'\\"(?!$)', '"')),
)

_ZONE_TEXT = rf'(?>(?:[^\n;"(]++|{STRING}|;.*+|\((?>(?:[^);"]++|{STRING}|;.*+)*)\)?)+)'
_ZONE = Layout(
    "zone",
    ".zone",
    (
        header(rf"^\$.*+|^(?=(?:\S*+[ \t]++){{1,3}}SOA\s){_ZONE_TEXT}"),
        Rule(
            "record", rf"(?=\S){_ZONE_TEXT}", r"\A(\S+)[ \t]+(?:\d\w*[ \t]+)?(?:IN[ \t]+)?(?:\d\w*[ \t]+)?([A-Z]+\b)?"
        ),
    ),
    comment=";",
    inline=True,
    sniff=r"(?>(?:[ \t]*+(?:;.*+)?\n)*)"
    r"(?:\$(?:ORIGIN|TTL)\s|\S*+[ \t]++(?:\d\w*+[ \t]++)?IN[ \t]++(?:SOA|NS|A|MX|CNAME)\s)",
)


def _interchange(name: str, files: str, sniff: str, rest: str, item: str, after: str) -> Layout:
    """Segments, of which a line item takes those up to the next item or the summary."""
    line_item = Rule("line item", rf"(?:{item}){rest}(?>(?:\s*+(?!{item}|{after})[A-Z]{rest})*)", r"\A\w+[+*](\w+)")
    segment = Rule("segment", rf"UNA.{{6}}|[A-Z][A-Z\d]{{1,2}}(?=[+*']){rest}", r"\A([A-Z\d]{2,3})")
    return Layout(name, files, (line_item, segment), ordered=True, sniff=sniff)


_EDIFACT = _interchange(
    "edifact", ".edifact", r"\s*+UN(?:A[^\w\s]|[BH]\+)", r"(?>(?:[^'?]++|\?[\s\S])*)'?", r"LIN\+", "UN[STZEH]"
)
_X12 = _interchange("x12", ".x12", r"\s*+ISA\*", r"[^~\n]*+~?", r"(?:PO1|IT1|LIN|HL|CLM)\*", r"(?:CTT|TDS|SE|GE)\*")

_ADIF = Layout(
    "adif",
    ".adi .adif",
    (
        header(r"\A(?i:(?>(?:[^<]++|<(?!eo[hr]>))*)<eoh>)"),
        Rule(
            "contact",
            r"<\w++:\d(?i:(?>(?:[^<]++|<(?!eor>))*)(?:<eor>)?)",
            (r"(?i)<call:[^>]*>([^<]*)", r"(?i)<qso_date:[^>]*>([^<]*)"),
            inner=(field("field", r"<\w++:\d[^<]*+", r"<(\w+)"),),
            ends="(?i:<eor>)",
        ),
    ),
    blank=(r"(?i:<eo[hr]>)", r"(<)\w++(:)\d++(?::\w)?(>)"),
)

_ENVELOPE = r"From \S++ .{0,40}\d\d:\d\d"
_MBOX = Layout(
    "mbox",
    ".mbox .mbx .eml",
    (
        Rule(
            "message",
            r"(?:^From \S++ |\A(?=[\w-]++: ))" + until(_ENVELOPE),
            r"^Subject: (.*)",
            inner=(Rule("paragraph", rf"(?<=\n\n)(?!{_ENVELOPE})[ \t]*+{BLOCK}"),),
        ),
    ),
    sniff=_ENVELOPE,
)

_M3U = Layout(
    "m3u",
    ".m3u .m3u8",
    (
        Rule(
            "track", r"^#EXT(?:INF|-X-STREAM-INF).*+(?>(?:\n++#(?!EXTINF).*+)*)(?:\n++[^#\n].*+)?", r'\A.*,([^",\n]*)$'
        ),
        header(r"^#(?:EXT|PLAYLIST).*+"),
        Rule("track", r"^[^#\n].*+"),
    ),
    comment="#(?!EXT|PLAYLIST|KODIPROP)",
    sniff="#EXTM3U",
)

_CONLLU = Layout(
    "conllu",
    ".conllu .conll .conllup",
    (Rule("sentence", BLOCK, r"^# ?sent_id ?= ?(.*)"),),
    sniff=r"(?>(?:#.*+\n)*)1(?:-\d)?(?:\t[^\t\n]++){9}$",
)

LAYOUTS = (
    _LEDGER,
    _BIBTEX,
    _ICALENDAR,
    _VCARD,
    _GEDCOM,
    _PGN,
    _GETTEXT,
    _ZONE,
    _EDIFACT,
    _X12,
    _ADIF,
    _MBOX,
    _M3U,
    _CONLLU,
)
