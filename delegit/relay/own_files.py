"""Make samples of the user's own files and a TOML file of edit pairs."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from delegit.errors import DelegitError
from delegit.formats.registry import read
from delegit.relay.delegate52 import read_samples
from delegit.relay.sample import Edit, Pair, Sample, path_fault
from delegit.resources import resource
from delegit.settings import Table

READY_PAIRS = ("table", "prose", "code", "ledger")

_PAIRS_FOR = {"csv": "table", "tsv": "table", "ledger": "ledger", "code": "code", "prose": "prose"}  # format or family
_HINT = f"Add --pairs with one of {', '.join(READY_PAIRS)}, or with a TOML file of your own."


def load_samples(paths: Sequence[Path], pairs: str | None) -> list[Sample]:
    """Without `pairs`, a .jsonl file is a set of samples. Any other file or folder is one sample."""
    if pairs and not paths:
        raise DelegitError("--pairs needs files to work on.", f"Name them: delegit relay --pairs {pairs} FILE...")
    samples = []
    for path in paths or [resource("templates/relay/samples.jsonl")]:
        is_set = pairs is None and path.suffix.lower() in (".jsonl", ".ndjson")
        samples += read_samples(path) if is_set else [_sample(path, pairs)]
    return samples


def _sample(path: Path, pairs: str | None) -> Sample:
    documents = dict(_files_in(path)) if path.is_dir() else {path.name: path.read_bytes()}
    if fault := path_fault(list(documents)) if any(documents.values()) else "it is empty":
        raise DelegitError(f"{path} cannot be a sample: {fault}.", "Name other files.")
    pairs = pairs or _ready_pairs_for(path, documents)
    source = resource(f"templates/relay/{pairs}.toml") if pairs in READY_PAIRS else Path(pairs)
    if not source.is_file():
        raise DelegitError(f"There are no pairs called {pairs!r}, and no such file.", _HINT)
    names = {"{file}": ", ".join(documents), "{stem}": path.resolve().name if path.is_dir() else path.stem}
    table = Table.parse(source.read_bytes(), str(source))
    return Sample(path.as_posix(), source.stem, documents, tuple(_pairs(table, names, tuple(documents))))


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Hidden files and links are left out: they are where keys live, and all that is read is sent."""
    for top, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(top, name) for name in sorted(names) if not name.startswith(".")):
            if path.is_file() and not path.is_symlink():
                yield path.relative_to(folder).as_posix(), path.read_bytes()


def _ready_pairs_for(path: Path, documents: dict[str, bytes]) -> str:
    document = None if path.is_dir() else read(path.name, documents[path.name])
    ready = document and not document.extracted and (_PAIRS_FOR.get(document.format) or _PAIRS_FOR.get(document.family))
    if not ready:
        raise DelegitError(f"No ready edit pairs suit {path}.", _HINT)
    return ready


def _pairs(table: Table, names: dict[str, str], originals: tuple[str, ...]) -> Iterator[Pair]:
    def filled(text: str) -> str:
        for mark, name in names.items():
            text = text.replace(mark, name)
        return text

    table.only("version", "pair")
    table.require_version(1)
    for pair in table.tables("pair"):
        pair.only("instruction", "inverse", "files")
        instruction, inverse = pair.text("instruction"), pair.text("inverse")
        if instruction is None or inverse is None:
            raise DelegitError(f"{pair.where} lacks an instruction or its inverse.", "Give it both.")
        files = tuple(map(filled, pair.texts("files")))
        yield Pair(Edit(filled(instruction), files), Edit(filled(inverse), originals))
