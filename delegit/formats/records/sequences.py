"""Formats that are played or run in order: subtitles, music, screenplays and Dockerfiles."""

from delegit.formats.model import Role
from delegit.formats.records.layout import BLOCK, BRACKET_LINE, Layout, Rule, group, header, until

_TIMING = r"[\d:.,]++[ \t]*+-->"
_CUE = Rule(
    "subtitle",
    rf"^(?:(?!{_TIMING}).++\n)?{_TIMING}.*+(?>(?:\n(?!(?:\d++ *+\n)?{_TIMING})[^\S\n]*+\S.*+)*)",
    r"(\d[\d:]+)[.,]\d+ *-->",
)
_SRT = Layout(
    "srt",
    ".srt",
    (_CUE,),
    ordered=True,
    sniff=rf"\s*+\d++ *+\n{_TIMING}",
    # WebVTT may leave out zero hours, and has a point where SRT has a comma.
    blank=(rf"^\d++(?= *+\n{_TIMING})", r"(?:^|(?<=--> ))00:(?=\d\d:\d\d[.,]\d{3})"),
    replace=((r"(?<=\d:\d\d)[.,](?=\d{3})", ":"),),
)
_WEBVTT = _SRT._replace(
    name="webvtt",
    files=".vtt .webvtt",
    rules=(
        header(rf"^(?=WEBVTT|STYLE$|REGION$){BLOCK}"),
        Rule("comment", rf"^(?=NOTE\b){BLOCK}", role=Role.COMMENT),
        _CUE,
    ),
    sniff="WEBVTT",
)

_ABC_LINES = (
    Rule("lyrics", r"^[wW]:.*+"),
    Rule("field", r"^[A-Za-z]:.*+(?>(?:\n\+:.*+)*)", r"\A(.)", Role.FIELD),
    Rule("directive", r"^%%.*+"),
)
_ABC = Layout(
    "abc",
    ".abc",
    (group("tune", "^X:" + until("X:"), r"^T:(.*)", *_ABC_LINES), *_ABC_LINES),
    comment=r"(?<![\\%])(?!%%[A-Za-z])%",
    inline=True,
    ordered=True,
)

_LILYPOND_LINES = (Rule("comment", r"%\{[\s\S]*?(?:%\}|\Z)", role=Role.COMMENT), BRACKET_LINE)
_LILYPOND_START = r'(?:[^\W\d][\w-]*+|"[^"\n]*+")[ \t]*+=|\\(?:score|header|paper|layout|book\w*+|version|include)\b'
_LILYPOND = Layout(
    "lilypond",
    ".ly .ily",
    (
        header(r"^\\(?:version|include|language) .*+"),
        group("block", f"^(?={_LILYPOND_START})" + until(_LILYPOND_START), r'\A[\\"]?([\w-]+)', *_LILYPOND_LINES),
        *_LILYPOND_LINES,
    ),
    comment=r"%(?![{}])",
    inline=True,
    ordered=True,
    braces=True,
)

_SCENE = r"(?i:(?:INT|EXT|EST|INT\.?/EXT|I/E)[. ])|\.\w"
_ACTION = (Rule("comment", r"/\*[\s\S]*?(?:\*/|\Z)|\[\[[^\[\]]*+\]\]$", role=Role.COMMENT), Rule("paragraph", BLOCK))
_FOUNTAIN = Layout(
    "fountain",
    ".fountain .spmd",
    (
        header(rf"\A(?=(?i:title|credit|authors?):){BLOCK}"),
        group("scene", rf"^(?={_SCENE})" + until(rf"(?<=\n\n)(?:{_SCENE})"), r"\A\.?([^#\n]*)", *_ACTION),
        *_ACTION,
    ),
    family="prose",
    ordered=True,
    sniff=r"(?:.*+\n){0,60}?(?:INT|EXT)\. .* - [A-Z ]++$",
)

_HEREDOC = r"(?=.*<<-?['\"]?EO[FT])" + until(r"[ \t]*+EO[FT]$") + r"(?:\n.*+)?"
_INSTRUCTION = Rule(
    "instruction",
    rf"(?=\S)(?:{_HEREDOC}|(?>(?:.*\\[ \t]*+\n(?>(?:[ \t]*+(?:#.*+)?\n)*))*).*+)",
    r"\A((?:ENV|ARG|LABEL) +[\w.-]+|\w+)",
)
_DOCKERFILE = Layout(
    "dockerfile",
    ".dockerfile .containerfile dockerfile containerfile dockerfile.* dockerfile-* containerfile.*",
    (
        group("stage", "^FROM " + until("FROM "), r"\AFROM (?:.* (?i:AS) (\S+)|(?:--\S+ )?([^\s:@]+))", _INSTRUCTION),
        _INSTRUCTION,
    ),
    comment="#",
    family="code",
    ordered=True,
    blank=(r"\\$",),
)

LAYOUTS = (_SRT, _WEBVTT, _ABC, _LILYPOND, _FOUNTAIN, _DOCKERFILE)
