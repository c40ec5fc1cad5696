"""Words in a document that state a fact, as a figure does."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DENIALS = _words("not no never without nor none neither cannot t nicht kein keine pas jamais nunca 不 没 未")
"""Negations in a document. The `t` is what is left of "don't"."""
TRUTH_VALUES = _words("true false yes no on off")
NUMBER_WORDS = _words(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen "
    "nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion"
)
