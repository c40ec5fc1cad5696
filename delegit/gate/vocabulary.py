"""Every word list that the gate reads instructions with."""

from __future__ import annotations

from enum import Enum


class Action(Enum):
    ADD = "add"
    COPY = "copy"
    REMOVE = "remove"
    DEDUPE = "dedupe"
    SELECT = "select"  # keep only what is named
    SET = "set"  # with a value; without one it is an EDIT
    COMPUTE = "compute"
    SHORTEN = "shorten"
    PROOFREAD = "proofread"
    RENAME = "rename"
    ORDER = "order"
    SPLIT = "split"
    MERGE = "merge"
    MOVE = "move"
    FORMAT = "format"
    CONVERT = "convert"
    TRANSLATE = "translate"
    REWRITE = "rewrite"
    SIMPLIFY = "simplify"  # a rewrite that is meant to leave less
    EDIT = "edit"
    UNKNOWN = "unknown"
    KEEP = "keep"


CONSERVING = frozenset(
    (Action.RENAME, Action.ORDER, Action.SPLIT, Action.MERGE, Action.MOVE, Action.FORMAT, Action.CONVERT)
)
OPEN = frozenset((Action.TRANSLATE, Action.REWRITE, Action.SIMPLIFY, Action.EDIT, Action.UNKNOWN))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VERBS = {
    Action.ADD: _words(
        "add insert append prepend include create introduce restore reinstate readd put write number record enter "
        "book mention note describe explain list log annotate document expand extend fill register ajouter añadir "
        "agregar aggiungi adicionar hinzufügen"
    ),
    Action.COPY: _words("copy duplicate clone repeat"),
    Action.REMOVE: _words(
        "cull empty lose remove delete drop erase strip purge prune discard eliminate exclude omit cut scrap ditch "
        "axe kill nuke rm filter clear retire cancel withdraw excise expunge wipe unlist redact supprimer retirer "
        "eliminar borrar quitar rimuovi remover entfernen entferne löschen lösche"
    ),
    Action.DEDUPE: _words("dedupe dedup deduplicate"),
    Action.SET: _words("set change replace substitute swap use bump correct update make pin adjust amend reset switch"),
    Action.COMPUTE: _words(
        "multiply divide scale rescale round shift offset increase decrease raise lower double halve subtract "
        "renumber recalculate recompute delay increment decrement negate"
    ),
    Action.SHORTEN: _words("shorten trim condense abridge summarise summarize compact compress truncate reduce"),
    Action.PROOFREAD: _words("proofread spellcheck proof"),
    Action.RENAME: _words("rename relabel retitle rebrand renommer renombrar umbenennen"),
    Action.ORDER: _words(
        "sort order reorder alphabetise alphabetize arrange rearrange reverse shuffle rank group regroup reorganise "
        "reorganize organise organize trier ordenar sortieren sortiere"
    ),
    Action.SPLIT: _words("split break partition chunk shard separate extract distribute"),
    Action.MERGE: _words("merge combine join concatenate unite unify gather"),
    Action.MOVE: _words("move relocate archive transfer mv"),
    Action.FORMAT: _words(
        "format reformat indent reindent dedent wrap rewrap unwrap reflow align realign tidy prettify beautify minify "
        "normalise normalize standardise standardize quote capitalise capitalize uppercase lowercase"
    ),
    Action.CONVERT: _words("convert turn export transform encode reencode save express"),
    Action.TRANSLATE: _words("translate localise localize traduire traducir übersetzen"),
    Action.REWRITE: _words(
        "transpose rewrite refactor rework redo revamp redesign restructure overhaul port rebuild reimplement "
        "modernise modernize reword rephrase paraphrase revise upgrade flatten"
    ),
    Action.SIMPLIFY: _words(
        "simplify streamline consolidate migrate regenerate revert undo rollback inline clean cleanup sync deprecate "
        "refresh supersede fold"
    ),
    Action.EDIT: _words(
        "copyedit lint touch alter fix improve edit modify implement handle support allow enable disable ensure "
        "prevent avoid resolve repair tighten optimise optimize enhance polish refine tweak clarify address apply "
        "complete finish harden validate"
    ),
    Action.KEEP: _words("keep retain preserve leave except"),
}

IDIOMS = {
    r"get(?:s|ting)? rid of|got rid of|t(?:ake|akes|ook|aking) (?:out|away|off)|thr[oe]w (?:out|away)|le(?:ave|ft) out"
    r"|weed out|strike(?: out)?|do away with|(?:do not|no longer|not) (?:need|want|require)(?:s|e?d)?"
    r"|(?:is|are) (?:now )?(?:obsolete|redundant|unused|unneeded|unnecessary)|(?:can|should|must|has to) go\b(?! \w)"
    r"|(?:is|are) (?:no longer \w+ed|not \w+ed any ?more)"
    r"|删除|删掉|去掉|削除": "remove",
    r"(?:keep|retain|leave)s? (?:only|just)|only (?:keep|retain)|(?:restrict|limit|narrow|filter)\w*(?: \w+){0,3}? to"
    r"|(?:remove|delete|drop) (?:all|every\w*)(?: \w+){0,2} (?:except|but|other than|apart from)": "keep_only",
    r"but not|other than|apart from|(?<=, )not(?= the)": "except",
    r"(?:(?:should|must|can|has to) )?(?:stays?|remains?)(?: as it is| unchanged)?(?= *[,;.]| *$)": "keep ;",
    r"(?:should|must|ought to|needs to) (?:be|read|say)(?! \w+ed\b)|is (?:now|actually|really)|becomes?": "set to",
    r"pretty.?print\w*|lay out|line up"
    r"|(?:run|ran|apply|applied) (?:prettier|black|gofmt|rustfmt|clang-format)": "format",
    r"roll\w* back": "revert",
    r"spell.?check": "proofread",
    r"(?:cut|pare|boil)(?=.{0,80} down\b)": "shorten",
    r"bring back|put back|re-add": "add",
    r"添加|增加|追加": "add",
    r"排序|並べ替え": "sort",
}
"""Wordings of several words, and the verb that each stands for."""

TOPICS = {
    Action.PROOFREAD: _words("typo typos spelling spellings misspelling misspellings misspelled misspelt grammar"),
    Action.FORMAT: _words("formatting formatter indentation whitespace spacing alignment"),
    Action.ORDER: _words("alphabetical alphabetically chronological chronologically ascending descending ordering"),
    Action.TRANSLATE: _words("translate translation translations translated"),
    Action.SHORTEN: _words("shorter concise briefer wordy"),
    Action.DEDUPE: _words("duplicate duplicates duplicated duplication repeated dupes once unique"),
}
"""Words that say more about the kind of change than a general verb beside them: "fix the typos"."""

SUBJECTS = {
    "comments": _words("comment comments commented docstring docstrings jsdoc documentation docs doc todo todos"),
    "line-ends": _words("crlf lf eol newline newlines ending endings dos2unix unix2dos renormalize renormalise"),
    "encoding": _words("encoding utf utf8 bom latin latin1 ascii unicode charset cp1252 8859 reencode mojibake"),
    "escapes": _words(
        "quote quotes quotation apostrophe apostrophes escape escapes escaped unescape escaping entity entities dash "
        "dashes endash emdash hyphen hyphens typography typographic curly straight ascii unicode punctuation"
    ),
    "masked": _words("mask redact anonymise anonymize secret secrets credential credentials password scrub hide"),
    "mode": _words("executable chmod permission permissions mode symlink symlinks link script execution"),
    "skip": _words("skip skipped skipping disable disabled xfail ignore flaky quarantine"),
    "everywhere": _words("everywhere throughout globally"),
    "column": _words("column columns field fields"),
    "dates": _words("date dates time times timestamp timestamps timing timings iso subtitle subtitles cue cues"),
    "case": _words("uppercase lowercase capitalise capitalize capitals capitalisation capitalization case caps"),
    "round": _words("round rounded rounding decimal decimals precision digits nearest"),
    "markup": _words("markdown myst rst restructuredtext asciidoc markup"),
    "wholesale": _words("revert reverts reverted undo rollback regenerate regenerated"),
    "separators": _words("delimiter delimiters delimited separator separators"),
    "replace": _words("replace replaces replaced replacing substitute"),
    "summary": _words("summary summarise summarize outline abstract"),
    "reshape": _words("transpose pivot unpivot melt"),
    "upkeep": _words("update updates updated refresh sync"),
    "disuse": _words("unused dead defunct outdated obsolete old stale leftover"),
    "switch": _words("switch switches switched use uses using instead adopt prefer"),
    "links": _words("link links url urls href"),
    "comparison": _words(
        "before after below above under over than since until till least most older newer earlier later prior "
        "exceeds exceeding outside onwards onward up beyond more less fewer pre post"
    ),
    "swap": _words("swap switch exchange flip first last top bottom order"),
    "numbering": _words("number numbers numbered numbering position index id"),
    "trivia": _words("import imports whitespace spaces newline newlines trailing bom semicolons"),
    "wording": _words(
        "copyedit wording reword rephrase paraphrase polish tighten tone style clarity clearer readability readable "
        "flow concise formal friendlier prose phrasing language english"
    ),
    "empty": _words("empty blank missing incomplete null"),
}
"""Words by which an instruction speaks of something that would otherwise be a sign of damage."""

NOUNS = _words(
    "row record entry item line paragraph sentence section chapter heading function method class column field key "
    "value figure number amount transaction event game subtitle cue atom point element block table list bullet step "
    "cell file folder directory document part note word passage rule setting module variable constant"
)
GROUP_NOUNS = _words("section chapter class table list file folder directory document module block")
FIELD_NOUNS = _words("column field key value")
QUANTIFIERS = _words("all every each some several")
DETERMINERS = _words("the a an this that these those its their every each any all no one")
NEGATIONS = _words("not no never without nor none neither cannot nothing")
DENIALS = _words("not no never without nor none neither cannot t nicht kein keine pas jamais nunca 不 没 未")
"""Negations in a document. The `t` is what is left of "don't"."""
NUMBER_WORDS = _words(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen "
    "nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion"
)
BLANKS = _words("na n/a nan null none nil - ?") | {""}
MARKUP = _words(
    "WEBVTT xml version encoding UTF 8 DOCTYPE html head body meta charset title table thead tbody tr th td p ul ol "
    "li a href h1 h2 h3 h4 h5 h6 em strong b i pre code div span br blockquote section subsection subsubsection emph "
    "textbf textit texttt begin end item itemize enumerate documentclass document block null root row"
)
"""Words that a format brings with it, and that a conversion may add or drop."""
RUNNING_TEXT = _words("p para li listitem note title text")
"""Tags that make an XML file a document, and not a list of records."""
ANCHORS = _words("after before below above beneath under underneath following preceding beside between next")
PLACES = _words("in from within inside")
VALUE_MARKS = _words("to with into as for by → = >")
FILLERS = _words(
    "and or but if then so of on at off out up down over per via it them they we i you he she me us our my your his "
    "her is are was were be been being has have had do does did will would should must can could may might please "
    "just also too very more most less much many some other another same new old now only still again here there "
    "which who whose where when what why how about than instead because since while containing contains contain "
    "mentioning mentions mention named called titled labelled labeled reads reading says starting beginning ending "
    "longer long anymore need needs needed unused dead obsolete redundant unnecessary stale outdated legacy extra "
    "code content contents text stuff thing things whole entire completely entirely s t d ll ve re feat chore docs "
    "perf ci build style wip"
)
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
COMMIT_TYPES = dict.fromkeys(_words("feat fix chore docs test tests perf ci build style"), Action.UNKNOWN)
COMMIT_TYPES |= {"refactor": Action.REWRITE, "revert": Action.SIMPLIFY}
"""What the type of a conventional commit adds to its description."""

GRAMMAR = DETERMINERS | NEGATIONS | ANCHORS | PLACES | VALUE_MARKS | FILLERS

PLACEHOLDERS = (
    r"(?i)\b(?:rest|remainder) of (?:the |your |this )?[\w ]{1,40}\W*(?:$|unchanged|remain|stay|here|goes)"
    r"|\b(?:remains?|stays?|kept|left) (?:the same|unchanged|as is|as before|intact)|\brest (?:is )?unchanged"
    r"|\bkeep(?:ing)? (?:the )?existing \w+|\bfor (?:brevity|length)|\bsame as (?:before|above|original)\W*$"
    r"|^\W*(?:\.\.\.|…|[(\[])\W*(?:\w+ ){0,3}(?:existing|remaining|previous|other|unchanged|omitted|continues?"
    r"|truncated|more|rest)\b(?!.*\][:(\[])(?![)\]] \w)"
    r"|^\W*(?:existing|remaining|previous|original|other|more) [\w ]{1,30}\W*(?:\.\.\.|…|here\W*$|unchanged|omitted)"
    r"|^\W*(?:unchanged|no changes?(?: here| below| above)?)\W*$"
    r"|^\W*.{0,10}(?:省略|以下同|保持不变).{0,4}\W*$"
)
"""How a model says that it left something out."""

PLACEHOLDER_CUES = _words(
    "... … rest remain stay kept keep left same brevity length existing previous original other more change omitted "
    "continue truncated 省略 以下同 不变 其余"
)
"""Each placeholder has one of these, which are quick to look for."""

CHATTER = (
    r"(?i)^(?:sure|certainly|of course|absolutely|okay|ok)[!,.] +(?:here|i\b|i'|below|the |let)"
    r"|^(?:here(?:'s|’s| is| are)|below (?:is|are)) (?:the|your|an?) (?:\w+ )?"
    r"(?:complete|full|new|result|file|\w+ed\b).*[:.]$"
    r"|^I(?:'ve|’ve| have) (?:made|updated|applied|added|removed|changed|fixed|sorted|converted) (?:the|your|all)\b"
    r"|^(?:let me know if|i hope this helps|would you like me to|as an ai\b)"
)
"""How a reply opens or closes."""

PRAGMAS = r"(?i)\W*(?:type: ?ignore|noqa|pragma|pylint|pyright|nolint|eslint|prettier|ts-|biome|fmt:|nosec|todo|fixme)"
"""Comments that speak to a tool or note a job, and go when they have served."""
