"""Read an instruction into clauses: a kind of change, and the words that say what it applies to."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from posixpath import basename
from typing import NamedTuple

from delegit.formats.tokens import as_number, is_word, text_values
from delegit.gate import vocabulary as words
from delegit.gate.vocabulary import Action

_LONGEST = 20_000  # characters of an instruction that are read
_TERSE = 4  # clauses
_VERBS = {verb: action for action, verbs in words.VERBS.items() for verb in verbs} | {"keep_only": Action.SELECT}
_GENERAL = (Action.EDIT, Action.SET, Action.ADD, Action.REMOVE, Action.UNKNOWN)
_OPENERS = (",", "and", "then", "but", "also", "or", ":", "&", "+", "by", "while")
_LEXEME = r"""(?<!\w)(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'(?!\w)|`([^`\n]{1,300})`|“([^”\n]{1,300})”)|[,;:!?=>→\n]|\.(?!\S)|[^\s,;:!?=>→]+(?:[,:]\d[^\s,;:!?]*)*(?<!\.)"""  # noqa: E501


class Lexeme(NamedTuple):
    """A word of the instruction, or a quotation."""

    text: str
    literal: bool  # quoted or spelt like a name, so it is never a verb or a filler

    @property
    def word(self) -> str:
        return "" if self.literal else self.text.casefold()

    @property
    def terms(self) -> list[str]:
        text = self.text.replace(",", ".") if re.fullmatch(r"\d+,(?:\d\d?|\d{4,})", self.text) else self.text
        return [value.casefold() for value in text_values(text) if is_word(value)]


class Phrase(NamedTuple):
    """Words that point at one thing."""

    terms: frozenset[str]
    names: frozenset[str]  # the terms that are surely names: quoted, capitalised or with digits


@dataclass(eq=False)
class Clause:
    action: Action
    text: str
    objects: list[Phrase] = field(default_factory=list)
    place: Phrase = Phrase(frozenset(), frozenset())  # noqa: RUF009  "from X", "in X"
    anchor: Phrase = Phrase(frozenset(), frozenset())  # noqa: RUF009  "after X": a mention, and no permission
    value: frozenset[str] = frozenset()  # "to X", "with X"
    terms: frozenset[str] = frozenset()  # every word, fillers too
    plain: frozenset[str] = frozenset()  # those that are not quoted, and are no name
    paths: frozenset[str] = frozenset()  # the changed files that it names
    is_aside: bool = False  # a remark, or the type of a conventional commit, beside the clauses that ask
    has_found: bool = False  # the step holds a change that it asks for
    is_precise: bool = False  # and the clause points at that very change

    @property
    def is_open(self) -> bool:
        return self.action in words.OPEN and not (self.is_precise and self.action is Action.UNKNOWN)

    @property
    def is_plural(self) -> bool:
        is_many = any(term not in words.NOUNS and _noun(term) for term in self.plain)
        return is_many or not self.plain.isdisjoint(words.QUANTIFIERS)

    @property
    def is_about_fields(self) -> bool:
        return bool(self.nouns) and self.nouns <= words.FIELD_NOUNS

    @property
    def points_at_one(self) -> bool:
        """Whether it speaks of single things, "the Lebanon row", and not of a class of them."""
        is_named = bool(self.nouns) or any(phrase.names == phrase.terms for phrase in self.objects)
        return is_named and not self.is_plural

    @cached_property
    def stated(self) -> frozenset[str]:
        """Its words and numbers, each read one way only."""
        return frozenset(text_values(self.text))

    @cached_property
    def subject(self) -> Phrase:
        """The objects and their place as one phrase."""
        return _joined([*self.objects, self.place])

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems(re.findall(r"\w+", self.text), skip=self.anchor.terms)

    @cached_property
    def nouns(self) -> frozenset[str]:
        return frozenset(noun for term in self.plain if (noun := _noun(term)))

    def reaches(self, path: str) -> bool:
        return not self.paths or path in self.paths


@dataclass
class Request:
    text: str
    clauses: list[Clause]
    terms: frozenset[str]
    paths: frozenset[str]
    is_terse: bool  # an order of a sentence or three, and not an account of work done

    def asking(self, *actions: Action) -> list[Clause]:
        remark = Action.UNKNOWN
        return [c for c in self.clauses if c.action in actions and not (c.is_aside and c.action is remark)]

    @property
    def orders(self) -> list[Clause]:
        """The clauses that ask for something."""
        return [clause for clause in self.clauses if clause.action is not Action.KEEP and not clause.is_aside]

    @property
    def actions(self) -> frozenset[Action]:
        return frozenset(clause.action for clause in self.orders)

    @property
    def is_conserving(self) -> bool:
        return bool(self.actions) and self.actions <= words.CONSERVING

    @property
    def is_narrow(self) -> bool:
        """Whether every clause says what kind of change it wants."""
        return bool(self.actions) and not self.actions & words.OPEN

    @cached_property
    def asked(self) -> frozenset[str]:
        """The terms of the clauses that ask for something."""
        return frozenset(term for clause in self.clauses if clause.action is not Action.KEEP for term in clause.terms)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stem for clause in self.clauses if clause.action is not Action.KEEP for stem in clause.stems)

    @cached_property
    def numbers(self) -> list[float]:
        return sorted(number for term in self.asked if (number := as_number(term)) is not None)

    def speaks_of(self, subject: str) -> bool:
        return not self.asked.isdisjoint(words.SUBJECTS[subject])


def parse(instruction: str, paths: Collection[str]) -> Request:
    """`paths` are the changed files, whose names are told apart from the words that point into them."""
    text = re.sub(r"(?im)^[\w-]+-by:.*$|\(#\d+\)", "", instruction[:_LONGEST].replace("’", "'")).strip()
    files: dict[str, set[str]] = {}
    for path in paths:
        for name in (path, basename(path)):
            files.setdefault(name.casefold(), set()).add(path)
    clauses = []
    prefix = re.match(r"(\w+)(?:\(([^)\n]*)\))?!?: ", text)
    if prefix and prefix[1].casefold() in words.COMMIT_TYPES:
        clauses.append(Clause(words.COMMIT_TYPES[prefix[1].casefold()], prefix[2] or "", is_aside=True))
        text = text[prefix.end() :]
    subject, body = (_read(part, files) for part in text.partition("\n\n")[::2])
    read = subject + body
    has_verb = any(clause.action not in (Action.UNKNOWN, Action.KEEP) for clause in read)
    for index, clause in enumerate(read):
        if index and not clause.objects and not clause.place.terms and not clause.terms.isdisjoint(("it", "them")):
            earlier = read[index - 1]
            clause.objects, clause.terms, clause.plain = (
                earlier.objects,
                clause.terms | earlier.terms,
                clause.plain | earlier.plain,
            )
        is_title = index == 0 and bool(body)
        clause.is_aside = clause.action is Action.UNKNOWN and has_verb and len(read) <= _TERSE and not is_title
    is_terse = len(read) <= _TERSE and all(clause.is_aside or clause.action is Action.KEEP for clause in body)
    terms = frozenset(term for clause in read for term in clause.terms)
    return Request(text, clauses + read, terms, frozenset(path for clause in read for path in clause.paths), is_terse)


def _read(text: str, files: dict[str, set[str]]) -> list[Clause]:
    return [_clause(action, part, files) for sentence in _sentences(text) for action, part in _parts(sentence)]


def _sentences(text: str) -> Iterator[list[Lexeme]]:
    def plainly(found: re.Match[str]) -> str:
        return found[0] if found.lastindex is None else f" {list(words.IDIOMS.values())[found.lastindex - 1]} "

    text = re.sub(r"(?i)\b(do|does|did|should|must|is|are|wo|ca)n'?t\b", r"\1 not", text)
    text = re.sub(r"\bs/([^/\n]+)/([^/\n]+)/g?", r"replace \1 with \2", text)
    idioms = "|".join(f"({idiom})" for idiom in words.IDIOMS)
    text = re.sub(rf'(?i)"[^"\n]*"|`[^`\n]*`|(?<![a-z])(?:{idioms})(?![a-z])', plainly, text)
    text = re.sub(r"(?<=[a-z,])\n(?=[ \t]*[a-z`])", " ", text)
    sentence: list[Lexeme] = []
    for found in re.finditer(_LEXEME, text):
        if found[0] in ".;!?\n":
            if sentence:
                yield sentence
            sentence = []
        elif found.lastindex:
            sentence.append(Lexeme(found[found.lastindex], True))
        elif bare := found[0].strip("()[]*-"):
            is_opening = not sentence or sentence[-1].text == ":" or not any(x.terms for x in sentence)
            may_be_verb = is_opening or sentence[-1].word in _OPENERS
            is_name = (
                not may_be_verb
                and bare[0].isupper()
                and (sentence[-1].word == "the" or bare.casefold() not in words.GRAMMAR)
            )
            sentence.append(Lexeme(bare, is_name))
    if sentence:
        yield sentence


@cache
def _verb(word: str) -> Action | None:
    forms = [word]
    for ending, restored in (("s", ""), ("es", ""), ("d", ""), ("ed", ""), ("ing", ""), ("ing", "e"), ("ied", "y")):
        if word.endswith(ending) and len(root := word.removesuffix(ending)) > 1:
            forms += [root + restored, root[:-1] if root[-1] == root[-2] else ""]
    return next((_VERBS[form] for form in forms if form in _VERBS), None)


def _noun(word: str) -> str | None:
    return next(
        (
            form
            for form in (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
            if form in words.NOUNS
        ),
        None,
    )


def _parts(sentence: list[Lexeme]) -> Iterator[tuple[Action, list[Lexeme]]]:
    """Cut a sentence at its verbs. What stands before the first verb belongs to it."""
    action, start = None, 0
    for index, lexeme in enumerate(sentence):
        before = [x.word for x in sentence[max(0, index - 3) : index]]
        previous = before[-1] if before else ","
        verb = _verb(lexeme.word)
        negated = not words.NEGATIONS.isdisjoint(before[-2:]) and previous not in (",", "and")
        opens = previous in _OPENERS
        if verb is None or (previous in words.DETERMINERS and not negated) or previous in ("was", "were"):
            continue
        if action is not None and not (opens or negated or verb in (Action.KEEP, Action.SELECT)):
            continue
        if action is None and index and not opens and (_noun(lexeme.word) or previous in words.PLACES):
            continue
        cut = index - 1 if negated and index else index
        if action is not None:
            yield action, sentence[start:cut]
            start = cut
        action = Action.KEEP if negated else verb
        sentence[index] = Lexeme(f"\0{lexeme.text}", False)
    is_denial = sentence[0].word in words.NEGATIONS
    yield action or (Action.KEEP if is_denial else Action.UNKNOWN), sentence[start:]


def _clause(action: Action, lexemes: list[Lexeme], files: dict[str, set[str]]) -> Clause:
    text = " ".join(lexeme.text.lstrip("\0") for lexeme in lexemes)
    terms = {term for lexeme in lexemes for term in lexeme.terms}
    terms |= _other_readings(text)
    plain = frozenset(lexeme.word for lexeme in lexemes)
    if action in _GENERAL:
        action = next((topic for topic, cues in words.TOPICS.items() if plain & cues), action)
    if action in (Action.REMOVE, Action.SELECT) and {"sentence", "paragraph"} <= {_noun(term) for term in terms}:
        action = Action.SHORTEN
    takes_value = action in (Action.SET, Action.RENAME, Action.CONVERT, Action.COMPUTE, Action.EDIT, Action.UNKNOWN)
    slots: dict[str, list[list[tuple[Lexeme, bool]]]] = {"object": [[]], "place": [[]], "anchor": [[]], "value": [[]]}
    slot, paths = "object", set()
    for index, lexeme in enumerate(lexemes):
        word, following = lexeme.word, lexemes[index + 1].word if index + 1 < len(lexemes) else ""
        named = files.get(lexeme.text.casefold().removeprefix("./"))
        if named and (lexeme.literal or not lexeme.text.isalpha() or lexeme.text.isupper()):
            paths |= named
        elif word.startswith("\0"):
            slot = "object"
        elif index and lexemes[index - 1].word in words.DETERMINERS and _is_apposed(word, following):
            slots[slot][-1].append((lexeme, True))
        elif word in ("instead", "rather"):
            slots["value"], slots["object"], slot = slots["object"], [[]], "object"
        elif word in ("and", "or", ","):
            slots[slot].append([])
        elif word in words.ANCHORS or word in words.PLACES:
            slot = "anchor" if word in words.ANCHORS else "place"
        elif word in ("to", "into") and action is Action.ADD:
            slot = "place"
        elif word in words.VALUE_MARKS and takes_value and word != "for":
            slot = "value"
        elif slot == "value" or not (word in words.GRAMMAR or _noun(word)):
            slots[slot][-1].append((lexeme, lexeme.literal or not lexeme.text.islower() or not lexeme.text.isalpha()))
    phrases = {name: [_phrase(part) for part in parts if part] for name, parts in slots.items()}
    value = _joined(phrases["value"]).terms
    value |= _other_readings(" ".join(lexeme.text for part in slots["value"] for lexeme, _ in part))
    place, anchor = _joined(phrases["place"]), _joined(phrases["anchor"])
    return Clause(action, text, phrases["object"], place, anchor, value, frozenset(terms), plain, frozenset(paths))


def _other_readings(text: str) -> set[str]:
    """A document may read `1,5` as one number, and `01.350` as two."""
    numbers = re.findall(r"(\d+)[.,](\d+)", text)
    return {value for whole, part in numbers for value in (whole, part, *text_values(f"{whole}.{part}"))}


def _is_apposed(word: str, following: str) -> bool:
    """Whether a word names the noun after it, as in "the close function"."""
    return following in words.NOUNS and word.isalpha() and word not in words.GRAMMAR | words.NOUNS


def _phrase(lexemes: list[tuple[Lexeme, bool]]) -> Phrase:
    terms = frozenset(term for lexeme, _ in lexemes for term in lexeme.terms)
    return Phrase(terms, frozenset(term for lexeme, is_name in lexemes if is_name for term in lexeme.terms))


def _joined(phrases: list[Phrase]) -> Phrase:
    return Phrase(frozenset().union(*(p.terms for p in phrases)), frozenset().union(*(p.names for p in phrases)))


@cache
def _stems_of(word: str) -> tuple[str, ...]:
    parts = (part.casefold() for part in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*", word))
    telling = (part for part in parts if len(part) > 2 and part not in words.GRAMMAR and not _verb(part))
    return tuple(re.sub(r"(?<=...)(?:ies|ing|ed|es|e|s|y)$", "", part)[:6] for part in telling)


def stems(written: Iterable[str], skip: Collection[str] = ()) -> frozenset[str]:
    """The roots of the words in some names, so that `fetchUsers` meets "the user fetching"."""
    return frozenset(stem for word in set(written) if word.casefold() not in skip for stem in _stems_of(word))
