"""Read samples in the JSON Lines format of DELEGATE-52."""

from __future__ import annotations

import base64
import json
from pathlib import Path
from typing import Any, TypeVar

from delegit.errors import DelegitError
from delegit.relay.sample import DISTRACTORS, Edit, Pair, Sample, path_fault

_BASE64 = "base64:"
_KINDS: dict[type, str] = {str: "text", list: "a list", dict: "an object"}
_HINT = "Each line is one sample, in the format that docs/relay.md describes."

_T = TypeVar("_T")


def read_samples(path: Path) -> list[Sample]:
    """Every line is checked before any is used, so that a bad one costs no tokens."""
    samples: dict[str, Sample] = {}
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                sample = _sample(json.loads(line))
                if samples.setdefault(sample.id, sample) is not sample:
                    raise ValueError(f"the sample_id {sample.id!r} is used twice")
            except json.JSONDecodeError as error:
                raise DelegitError(f"{path}, line {number}: not JSON at column {error.colno}.", _HINT) from None
            except RecursionError:
                raise DelegitError(f"{path}, line {number}: nested too deeply.", _HINT) from None
            except ValueError as error:
                raise DelegitError(f"{path}, line {number}: {error}.", _HINT) from None
    if not samples:
        raise DelegitError(f"{path} holds no samples.", _HINT)
    return list(samples.values())


def _field(source: object, name: str, kind: type[_T], default: _T | None = None) -> _T:
    if not isinstance(source, dict):
        raise ValueError(f"an object with {name!r} is expected")
    value = default if source.get(name) is None else source[name]
    if not isinstance(value, kind) or (default is None and not value):
        raise ValueError(f"{name!r} must be {_KINDS[kind]}, and not empty")
    return value


def _sample(line: object) -> Sample:
    id = _field(line, "sample_id", str)
    files = _field(line, "files", dict)
    states = {_field(state, "state_id", str): state for state in _field(line, "states", list)}
    metadata, domain = _field(line, "metadata", dict, {}), _field(line, "sample_type", str, "")
    start = _field(metadata, "start_state", str, "basic_state")
    if start not in states:
        raise ValueError(f"the start state {start!r} is not among the states")
    folder = _field(states[start], "solution_folder", str).rstrip("/") + "/"
    documents = {path.removeprefix(folder): _content(path, files[path]) for path in files if path.startswith(folder)}
    distractors = {path: _content(path, files[path]) for path in files if path.startswith(DISTRACTORS)}
    if fault := path_fault([*documents, *distractors]) or path_fault([path for path in files if path != folder]):
        raise ValueError(fault)
    if not documents:
        raise ValueError(f"no file lies in the solution folder {folder!r}")
    if any(path.startswith(DISTRACTORS) for path in documents):
        raise ValueError(f"{DISTRACTORS} lies inside the solution folder")
    length = metadata.get("target_length") if domain == "fiction" else None
    if length is not None and not (str(length).isdecimal() and int(length)):
        raise ValueError("'target_length' must be a number of words")
    return Sample(id, domain, documents, _pairs(states, start, documents), distractors, length and int(length))


def _content(path: str, written: object) -> bytes:
    if not isinstance(written, str):
        raise ValueError(f"the content of {path!r} must be text")
    try:
        if written.startswith(_BASE64):
            return base64.b64decode("".join(written.removeprefix(_BASE64).split()), validate=True)
        return written.encode()
    except ValueError as error:
        raise ValueError(f"the content of {path!r} cannot be decoded ({error})") from None


def _pairs(states: dict[str, Any], start: str, documents: dict[str, bytes]) -> tuple[Pair, ...]:
    pairs = []
    for prompt in _field(states[start], "prompts", list):
        target = _field(prompt, "target_state", str)
        if target not in states:
            raise ValueError(f"a prompt leads to the state {target!r}, which is not there")
        back = (way for way in _field(states[target], "prompts", list, []) if _field(way, "target_state", str) == start)
        if inverse := next(back, None):
            names = _field(states[target], "context", list, [])
            if not all(isinstance(name, str) for name in names):
                raise ValueError(f"the context of {target!r} must be a list of file names")
            pairs.append(Pair(Edit(_prompt(prompt), tuple(names)), Edit(_prompt(inverse), tuple(documents))))
    if not pairs:
        raise ValueError(f"no prompt leads back to {start!r}")
    return tuple(pairs)


def _prompt(source: object) -> str:
    text = _field(source, "prompt", str)
    if not text.strip() or "\0" in text:
        raise ValueError("a prompt is blank or holds a NUL")
    return text.encode(errors="replace").decode()
