"""Damage for the readers' samples, and what must hold of any document. The long fuzzing run uses these too."""

from pathlib import Path

from delegit.formats import limits, tokens
from delegit.formats.registry import READER_FAULT

SAMPLES = {path.stem: path for path in sorted((Path(__file__).parent / "samples").iterdir())}
_MARKS = [
    *(bytes([byte]) for byte in b"\"'\\{}[]()<>|,;:=#%&*-`~@ \t\n\r\x00\x0c\x1c\x85\xff"),
    *(
        b"\n\n",
        b"\r\n",
        b"```",
        b"---\n",
        b"<!--",
        b"/*",
        b"\\u0000",
        b"\\ud800",
        b"&#0;",
        b"\xef\xbb\xbf",
        b"\xff\xfe",
    ),
    *(mark.encode() for mark in "é\u00a0\u2028\u3000😀²"),
]


def mutate(data, rng):
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        start = rng.randint(0, len(data))
        end = min(len(data), start + rng.choice([0, 0, 1, 3, 20, len(data)]))
        source = rng.choice([data, data, rng.choice(list(SAMPLES.values())).read_bytes()])
        at = rng.randint(0, len(source))
        piece = rng.choice([b"", rng.choice(_MARKS), rng.choice(_MARKS), source[at : at + rng.randint(1, 60)]])
        data = data[:start] + piece * rng.choice([1, 1, 1, 2, 5, 150]) + data[end:]
    return data


def stretch(data, rng):
    """A head, a piece to repeat and a tail: the shape of the texts on which a careless pattern stalls."""
    at = rng.randrange(len(data))
    own = data[at : at + rng.choice([1, 2, 3, 5, 8, 15, 40, 100])]
    line = rng.choice(data.splitlines(keepends=True))
    piece = rng.choice([own, own, own + b"\n", line, rng.choice(_MARKS), own + rng.choice(_MARKS)])
    return rng.choice([b"", data[:at]]), piece, rng.choice([b"", b"x", data[at:]])


def check_document(doc):
    assert READER_FAULT not in (doc.fallback or ""), doc.fallback
    assert len(doc.content) == len(doc.text)
    assert "\0" not in doc.text
    assert (doc.root.start, doc.root.end) == (0, len(doc.text))
    assert all(0 <= offset <= len(doc.text) for offset in doc.errors)
    assert list(doc.literals) == sorted(doc.literals)
    stack = [(doc.root, 0)]
    while stack:
        unit, depth = stack.pop()
        assert depth <= 3 * limits.MAX_DEPTH
        at = unit.start
        for child in unit.children:
            assert at <= child.start < child.end <= unit.end, (unit.kind, child.kind, child.start, child.end)
            at = child.end
            stack.append((child, depth + 1))
        if unit.table:
            assert all(unit.start <= start <= end <= unit.end for start, end in unit.table.cells(unit))
    assert all(tokens.values(doc, 0, min(len(doc.text), 5000)))
