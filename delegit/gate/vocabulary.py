"""Every word list of the gate. A word here permits nothing: it says what a clause does to the things it names."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


REMOVING = _words(
    "remove removal delete deletion drop erase strip strike purge prune discard eliminate exclude omit cut scrap ditch "
    "kill empty rm filter clear retire cancel rid dedupe deduplicate supprime supprimer retirer enlève enlever "
    "elimina eliminar borra borrar quita quitar rimuovi remova remover entferne entfernen lösche löschen streiche "
    "streichen usuń verwijder удали удалить 删除 删掉 去掉 削除"
)
REDUCING = _words(
    "shorten trim condense summarise summarize compact compress reduce tighten simplify streamline consolidate clean "
    "cleanup refactor rewrite rework revamp redesign restructure replace instead switch migrate inline revert undo "
    "fold collapse regenerate deprecate unify kürze kürzen raccourcis acorta"
)
"""What these name may come out shorter, or give way to something else."""
ADDING = _words("add insert append prepend create put book ajoute ajouter añade agrega ergänze füge 添加 追加")
ARRANGING = _words(
    "sort order reorder alphabetise alphabetize alphabetical alphabetically chronological arrange rearrange reverse "
    "shuffle group regroup reorganise reorganize organise organize move swap split merge combine trie trier ordena "
    "ordenar sortiere sortieren 排序"
)
FORMATTING = _words("reformat format pretty prettify indent reindent wrap rewrap reflow align minify layout")
CHANGING = _words(
    "change set update edit modify alter touch rename convert make use fix turn save write normalise normalize "
    "run apply translate extract bump correct restore lose lost ändern"
)
KEEPING = _words("keep retain preserve leave except spare stay remain garde garder behalte behalten mantén")
NEGATIONS = _words("not no never without nor neither nothing cannot nicht nichts kein keine ne pas jamais nunca nie не")
PLACES = _words("from in inside within after before below above under beside between next to into with for")
PRONOUNS = _words("it them they that those these both")
STOP_WORDS = (
    NEGATIONS
    | PLACES
    | PRONOUNS
    | _words(
        "the a an this its their every each any all one and or but if then so of on at off out up down over per via as "
        "by we i you he she me us our my your his her is are was were be been being has have had do does did will "
        "would should must can could may might please just also too very more most less much many some other another "
        "same new old now only still again here there which who where when what why how about than because since "
        "while containing contains called named says need want else anything whole entire s t d ll ve re m let "
        "row record entry entries item line paragraph sentence section function column field value figure number "
        "file content code text feat chore"
    )
)
"""Words that name nothing in particular."""

SUBJECTS = {
    "comments": r"comments?|commented|docstrings?|jsdoc|todos?",
    "line-ends": r"crlf|lf|eol|(?:line|unix|windows)[ -](?:end\w*|breaks?|feeds?)|newlines?|dos2unix|renormali[sz]e",
    "encoding": r"(?:re-?)?encod\w+|utf-?\d+|bom|latin-?1|ascii|unicode|charset|cp125\d|mojibake",
    "escapes": r"quot(?:es?|ation marks?)|apostrophes?|(?:un)?escap\w+|entit(?:y|ies)|(?:e[nm]-?)?dash(?:es)?|ascii"
    r"|typograph\w+|unicode",
    "masked": r"mask\w*|redact\w*|anonymi[sz]e\w*|scrub\w*|secrets?|credentials?",
    "mode": r"executable|chmod|permissions?|file modes?|symlinks?|symbolic links?",
    "skip": r"skip\w*|disabl\w+|xfail|ignor\w+|quarantin\w+",
    "numbering": r"number(?:s|ed|ing)?",
    "case": r"\w*(?:camel|snake|pascal|upper|lower|title)[ _-]?case",
    "copies": r"copy|clone|repeat|duplicate",
}
"""How an order asks for what would otherwise be a sign of damage."""
SIGN_VERBS = _words("mask redact anonymise anonymize scrub skip disable chmod escape unescape encode copy duplicate")
SIGN_VERBS |= _words("clone repeat number quote mark ignore quarantine renormalize renormalise")

PROOFREADING = r"(?i)proof-?read|typos?\b|spelling|misspel|grammar|错别字|誤字"
REWORDING = (
    rf"{PROOFREADING}|wording|reword|rephrase|paraphrase|plain english|\btone\b"
    r"|translate[sd]?\b|translation of|tradu[cizs]|übersetz|翻译"
)
"""An order about the words alone, which leaves the facts as they are."""
COMPUTING = r"(?i)\b(?:convert|round|scale|multiply|divide|recalc|recomput|normali[sz]|standardi[sz]|translat)"
EXPORTING = r"(?i)\b(?:[ck]onvert|convier|export|split)"
ORDINALS = {"first": 0, "second": 1, "third": 2, "last": -1}
DISUSE = (
    r"\bold\b|unused|dead|unreferenced|obsolete|outdated|stale|leftover|redundant|no longer|deprecated|legacy"
    r"|unnecessary"
)
OWN_AFFAIRS = (
    rf"(?i)(?!.*\b(?:you|it|this|these|them|need|want|like|all|every\w*|code|files?|rows?|text|{DISUSE})\b)"
    r"(?:\w+ (?:, )?)?I\b"
)
"""A sentence in the first person that asks for nothing."""
BLANKS = _words("na n/a nan null none nil - ?") | {""}
SCRIPT_GLOBALS = _words("React crypto fetch process performance Buffer Blob URL Request Response Headers DOMException")
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905

SWAPPING = r"(?i)\b(?:swap|switch|exchang|transpos|backwards|reversed|mixed up|(?:wrong|other) way)"
PLACEHOLDERS = (
    r"(?i)\b(?:rest|remainder) of (?:the |your |this )?[\w ]{1,40}\W*(?:unchanged|remain|stay|here|goes)"
    r"|(?:^\W*|\.\.\.\W*|…\W*|[/#*] )(?:\w+ ){0,2}(?:rest|remainder) of (?:the |your |this )?[\w ]{1,40}\W*$"
    r"|\b(?:rest|remainder) of (?:\w+ ){0,3}(?:code|function|method|class|file|body|logic|implementation|content)s?\W*$"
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
RESOLVED = r"// indirect\b|# via\b"
"""How a package manager marks a dependency that it worked out itself."""
