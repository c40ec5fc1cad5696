"""Notice that a prompt did not fit a model's context, whether the server says so or not."""

from __future__ import annotations

import re

_OVERFLOW = re.compile(
    r"(?i)context.{0,20}(length|size|window|limit)|too many (input )?tokens|maximum (prompt|model|input) length"
    r"|(prompt|input|request|messages?)\b.{0,40}too (long|large)"
    r"|input token count.{0,40}exceeds|max_new_tokens. must be"
)
_OTHER_TROUBLE = (401, 403, 404, 429)  # a rate limit also calls a request too large

# Tokenizers split text here before they merge: at words, groups of three digits, and punctuation that starts no word.
_PIECE = re.compile(r"[^\W\d_]+|\d{1,3}|[^\w\s]+(?!\w)|[^\w\s]+(?=\d)")
_CHARACTERS_PER_TOKEN = 4  # what servers assume where they estimate the count
_LEAST_COUNT = 500  # a count below it is a placeholder, or leaves out what was cached
_USUAL_CONTEXTS = [2**power for power in range(11, 21)]
_SLACK = 2  # tokens by which a cut prompt may miss the size of the context


def is_overflow(status: int, body: str) -> bool:
    return status == 413 or (status not in _OTHER_TROUBLE and bool(_OVERFLOW.search(body)))


def was_cut(prompt: str, tokens_read: int) -> bool:
    """Ollama cuts a prompt to its context and answers as usual. Only the number of tokens that it read shows this.

    That number is too low if it is well under both of two low estimates; or under either, where it is also a usual
    size of a context.
    """
    if tokens_read < _LEAST_COUNT:
        return False
    low, high = sorted((len(_PIECE.findall(prompt)), len(prompt) // _CHARACTERS_PER_TOKEN))
    is_round = any(abs(tokens_read - size) <= _SLACK for size in _USUAL_CONTEXTS)
    return tokens_read < (high if is_round else 0.9 * low)
