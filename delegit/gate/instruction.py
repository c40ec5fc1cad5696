"""Read an instruction into clauses: what each names, and whether it removes, forbids or only mentions it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import Enum
from functools import cache, cached_property, lru_cache
from itertools import takewhile
from posixpath import basename

from delegit.formats.tokens import as_number, is_word, text_values
from delegit.frozen import Frozen
from delegit.gate import vocabulary as words

_LONGEST = 60_000  # characters of an instruction that are read
_LONGEST_NAME = 200
_QUOTED = r"""(?<!\w)(?:"[^"\n]{1,300}"|'[^'\n]{1,80}'(?!\w)|`[^`\n]{1,300}`|“[^”\n]{1,300}”)"""
_LEXEME = rf"{_QUOTED}|[,;:!?\n。，—]|\.(?!\S)|[^\s,;:!?。，—]+(?:[,:][^\s,;:!?]+)*(?<!\.)"
_JOINTS = (",", "and", "but", "then", "so", "also", "while", "because", "since", "—", "-", "，")
_VERBS = words.REMOVING | words.REDUCING | words.ADDING | words.ARRANGING | words.FORMATTING | words.CHANGING
_VERBS |= words.KEEPING | words.SIGN_VERBS
_ARTICLES = ("the", "a", "an", "this", "each", "every", "its", "their", "our", "my", "of")
_IDIOMS = {
    r"\b(?:avoid|refrain from)(?= \w+ing\b)|不要|请勿|切勿|不得": " not ",
    r"([^。.\n]{1,80}?)し?ないで": r" not \1 ",
    r"\b(do|does|did|should|must|is|are|wo|ca)n'?t\b": r"\1 not",
    r"\b(?:(?:do not|does not|not|no longer) (?:need|want|require|display|show)\w*"
    r"|(?:can|should|must|ha\w+ to) go(?! \w)|t(?:ake|ook) (?:out|away)|throw (?:out|away)"
    r"|leave out|(?:is|are) (?:unused|unnecessary|redundant))": "remove",
    r"\b(?:keep (?:only|just)|(?:only|just) keep)": "remove all but keep",
    r"删除|删掉|去掉|削除|添加|追加|排序": r" \g<0> ",
}


class Stance(Enum):
    MENTIONS = "mentions"
    REMOVES = "removes"
    REDUCES = "reduces"
    FORBIDS = "forbids"


class Clause(Frozen, eq=False):
    text: str
    sentence: str
    stance: Stance
    verbs: frozenset[str]
    terms: frozenset[str]  # its words and figures, folded, less verbs and stop words
    names: frozenset[str]  # the terms that are surely names: quoted, capitalised, or spelt like an identifier
    objects: frozenset[str]  # the terms before "from", "in" or "after": what is acted on, and not where
    phrases: frozenset[str]  # its names as they are written, marks and all, in lower case

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems(word for word in re.findall(r"\w+", self.text) if word.casefold() in self.terms)

    @cached_property
    def stated(self) -> frozenset[str]:
        """Every word and figure of its sentence."""
        return frozenset(terms_of(self.sentence))

    @property
    def cuts(self) -> bool:
        return self.stance in (Stance.REMOVES, Stance.REDUCES)

    def phrases_in(self, text: str, *, acted_on: bool) -> list[str]:
        """The phrases that a text holds: those that the clause acts on, or those that only say where."""
        held = (phrase for phrase in self.phrases if phrase in text)
        return [p for p in held if (terms_of(p) - words.STOP_WORDS <= self.objects) == acted_on]

    def names_path(self, path: str) -> bool:
        """Whether it has the file's name, or the path of a folder above it."""
        folders = [path[: n + 1] for n, char in enumerate(path) if char == "/"]
        name, text = basename(path).casefold(), self.text.casefold()
        is_named = name in text and re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text) is not None
        return is_named or any(re.search(rf"{re.escape(f)}(?![\w.])", self.text) for f in folders if f in self.text)


class Instruction(Frozen):
    text: str
    clauses: tuple[Clause, ...]

    @cached_property
    def orders(self) -> list[Clause]:
        """The clauses that forbid nothing."""
        return [clause for clause in self.clauses if clause.stance is not Stance.FORBIDS]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for clause in self.orders for term in clause.terms)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stem for clause in self.orders for stem in clause.stems)

    @cached_property
    def numbers(self) -> list[float]:
        figures = (re.sub(r"(?<=\d)[^\W\d]{1,4}$", "", term) for term in self.terms)  # without a unit, as in 25fps
        return sorted({number for figure in figures if (number := as_number(figure)) is not None})

    def less_small_talk(self, text: Callable[[], str]) -> Instruction:
        """Without what the writer says of their own affairs: sentences that point at nothing in some folded text."""
        told = {c.sentence for c in self.clauses if re.match(words.OWN_AFFAIRS, c.sentence)}
        told -= {c.sentence for c in self.clauses if c.sentence in told and any(stem in text() for stem in c.stems)}
        told -= {c.sentence for c in self.clauses if re.search(r"\d", c.sentence) or not c.terms}
        return replace(self, clauses=tuple(clause for clause in self.clauses if clause.sentence not in told))

    def using(self, verbs: frozenset[str]) -> list[Clause]:
        return [clause for clause in self.orders if clause.verbs & verbs]

    def asks_for(self, subject: str, path: str) -> bool:
        """Whether an order has the subject in it, and is not about some other file."""
        pattern = rf"(?i)\b(?:{words.SUBJECTS[subject]})\b"
        about = (clause for clause in self.orders if clause.verbs and re.search(pattern, clause.text))
        return any(clause.names_path(path) or not re.search(r"\w\.[a-z]{2,4}\b", clause.text) for clause in about)


def parse(instruction: str) -> Instruction:
    text = re.sub(r"(?im)^[\w-]+-by:.*$|\(#\d+\)", "", instruction[:_LONGEST].replace("’", "'")).strip()
    clauses: list[Clause] = []
    heading: Clause | None = None  # "Remove:" governs the list below it
    for sentence in _sentences(text):
        is_item = sentence[0] in ("-", "*")
        whole = " ".join(sentence)
        earlier = heading if is_item else None
        parts = list(_parts(sentence))
        last_or = max((n for n, part in enumerate(parts) if not {"or", "nor"}.isdisjoint(part[:2])), default=0)
        for index, part in enumerate(parts):
            clause = _clause(part, whole, earlier)
            if 0 < index <= last_or and earlier and earlier.stance is Stance.FORBIDS and "but" not in part[:2]:
                clause = replace(clause, stance=Stance.FORBIDS)  # "Do not drop rows, change figures or touch dates"
            if clauses and clause.cuts and len(clause.objects) <= 1 and _refers_back(part, clause):
                last = clauses[-1]  # "..., so strike it"
                clause = replace(
                    clause,
                    text=f"{last.text} {clause.text}",
                    terms=last.terms | clause.terms,
                    names=last.names,
                    objects=last.terms | clause.objects,
                    phrases=last.phrases,
                )
            clauses.append(earlier := clause)
        if not is_item:
            heading = earlier if sentence[-1] == ":" else None
    return Instruction(text, tuple(clauses))


def _refers_back(lexemes: list[str], clause: Clause) -> bool:
    words_after = takewhile(lambda word: word not in _ARTICLES, (lexeme.casefold() for lexeme in lexemes))
    return not clause.names & clause.objects and not words.PRONOUNS.isdisjoint(words_after)


def _sentences(text: str) -> Iterator[list[str]]:
    for idiom, plainly in _IDIOMS.items():
        text = re.sub(f"(?i){idiom}", plainly, text)
    text = re.sub(r"(?<=[a-z,])\n(?=[ \t]*[a-z`])", " ", text)
    sentence: list[str] = []
    for lexeme in [*re.findall(_LEXEME, text), "\n"]:
        if lexeme not in ".;!?\n。":
            sentence.append(lexeme)
        elif sentence:
            yield sentence
            sentence = []


def _parts(sentence: list[str]) -> Iterator[list[str]]:
    """Cut at commas and conjunctions, and where a prohibition begins."""
    start = 0
    for index, lexeme in enumerate(sentence):
        is_turn = lexeme in ("without", "except", "keeping", "leaving", "preserving")
        is_turn = is_turn or (sentence[index - 1] == ":" and lexeme.casefold() in words.NEGATIONS)
        if index > start and sentence[start:index] != [","] and (is_turn or lexeme in _JOINTS):
            yield sentence[start:index]
            start = index
    yield sentence[start:]


def _clause(lexemes: list[str], sentence: str, earlier: Clause | None) -> Clause:
    """One with no verb of its own carries on a list, and takes the stance of the clause before it."""
    verbs: list[str] = []
    terms: set[str] = set()
    names: set[str] = set()
    objects: set[str] = set()
    phrases: set[str] = set()
    is_negated = forbids = is_place = False
    previous = ""
    for index, lexeme in enumerate(lexemes):
        word = lexeme.strip("()[]*#:").casefold()
        is_opening = previous in ("", ":", *_JOINTS)
        is_name = bool(word) and (not word.replace("-", "").isalpha() or _is_capitalised(lexeme, is_opening))
        is_name = is_name and not (lexeme.isupper() and (word in words.NEGATIONS or (is_negated and _verb(word))))
        verb = _verb(word.partition("-")[0].partition("(")[0] if is_opening else word)
        if (
            verb
            and (is_opening or not is_name)
            and previous not in _ARTICLES
            and not (verbs and _is_object(verbs, verb))
        ):
            verbs.append(verb)
            forbids |= is_negated != (verb in words.KEEPING) and (is_negated or not terms or index == len(lexemes) - 1)
            is_place = False
        elif word in words.NEGATIONS and not is_name:
            is_negated = True
            is_command = {lexeme.casefold() for lexeme in lexemes[:index]} <= {"do", "please", "also", *_JOINTS}
            forbids |= (is_opening and word in ("no", "not", "nothing")) or (is_command and word in ("not", "never"))
        elif word in words.PLACES and not is_name:
            is_place = bool(verbs) or earlier is not None
        else:
            found = {t for t in terms_of(lexeme) if t not in words.STOP_WORDS or (is_name and len(t) > 1)}
            for group in (terms, *[names] * is_name, *[objects] * (not is_place)):
                group |= found
            phrase = lexeme.strip("\"'`“”()*").casefold().partition("...")[0]
            if is_name and (len(phrase) > 2 or not phrase.isascii()):
                phrases.add(phrase)
        previous = word if word or lexeme == ":" else previous
    text = " ".join(lexemes)
    stance = _stance(verbs, forbids and not (verbs == ["except"] and earlier and not earlier.verbs))
    if not verbs and not is_negated and earlier and {"but", "so", "because", "since"}.isdisjoint(lexemes[:2]):
        stance, verbs = earlier.stance, list(earlier.verbs)
    return Clause(
        text,
        sentence,
        stance,
        frozenset(verbs),
        frozenset(terms),
        frozenset(names),
        frozenset(objects),
        frozenset(phrases),
    )


def _is_capitalised(lexeme: str, is_opening: bool) -> bool:
    is_mixed = not lexeme.isupper() and lexeme[1:] != lexeme[1:].lower()
    return is_mixed or (lexeme[0].isupper() and not is_opening)


def _is_object(verbs: list[str], verb: str) -> bool:
    """In "add filter support" the second word is a thing. A removal after "fix" or "clean" is still a removal."""
    is_general = verbs[-1] in words.CHANGING | words.REDUCING and verb in words.REMOVING | words.REDUCING
    return not is_general and verb not in ("instead", "order", "alphabetical")


def _stance(verbs: list[str], forbids: bool) -> Stance:
    if forbids:
        return Stance.FORBIDS
    if not words.REMOVING.isdisjoint(verbs):
        return Stance.REMOVES
    return Stance.MENTIONS if words.REDUCING.isdisjoint(verbs) else Stance.REDUCES


@cache
def _verb(word: str) -> str | None:
    forms = [word]
    for ending, restored in (("s", ""), ("es", ""), ("d", ""), ("ed", ""), ("ing", ""), ("ing", "e"), ("ied", "y")):
        if word.endswith(ending) and len(root := word.removesuffix(ending)) > 1:
            forms += [root + restored, root[:-1] if root[-1] == root[-2] else ""]
    return next((form for form in forms if form in _VERBS), None)


@lru_cache(maxsize=1024)
def terms_of(text: str) -> frozenset[str]:
    """The folded words and figures of a text. A document may read `1,5` as one number, and `01.350` as two."""
    terms = {value.casefold() for value in text_values(text) if is_word(value)}
    for whole, part in re.findall(r"(?<![\d.])(\d+)[.,](\d+)(?!\.?\d)", text):
        terms.update(text_values(f"{whole}.{part}"), (whole, part) if whole[0] == "0" != whole or "," in text else ())
    return frozenset(terms)


def parts_of(word: str) -> list[str]:
    """`fetchUsers_2` is fetch, users and 2."""
    word = word[:_LONGEST_NAME]
    return [part.casefold() for part in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+", word)]


@cache
def _stems_of(word: str) -> tuple[str, ...]:
    telling = (part for part in parts_of(word) if len(part) > 2 and part not in words.STOP_WORDS and part.isalpha())
    return tuple(re.sub(r"(?<=...)(?:ies|ing|ed|es|e|s|y)$", "", part)[:6] for part in telling)


def stems(written: Iterable[str]) -> frozenset[str]:
    """The roots of the words in some names, so that `fetchUsers` meets "the user fetching"."""
    return frozenset(stem for word in set(written) for stem in _stems_of(word))
