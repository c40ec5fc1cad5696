"""Check what users write in TOML: `.delegit.toml`, their own config, plans and relay tasks."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from delegit.errors import DelegitError
from delegit.frozen import Frozen

_TYPE_NAMES = {
    int: "a whole number",
    str: "a string",
    dict: "a table",
    list: "a list of strings",
    bool: "true or false",
}


class Table(Frozen):
    """A TOML table whose errors say where they are."""

    values: Mapping[str, Any]
    where: str

    @classmethod
    def parse(cls, data: bytes, where: str) -> Table:
        import tomllib

        try:
            return cls(tomllib.loads(data.decode("utf-8-sig")), where)
        except (ValueError, RecursionError) as error:
            raise DelegitError(f"{where} is not valid TOML: {error}.", "Correct it and try again.") from None

    @classmethod
    def read(cls, path: Path) -> Table:
        try:
            return cls.parse(path.read_bytes(), str(path))
        except OSError as error:
            raise DelegitError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error

    def typed(self, types: Mapping[str, type]) -> dict[str, Any]:
        """A copy of the values, once every key is known and has its type. Lists hold strings."""
        if not isinstance(self.values, dict):
            raise DelegitError(f"{self.where} must be a table.", f"Its keys are {', '.join(types)}.")
        self.only(*types)
        for key, value in self.values.items():
            if type(value) is not types[key] or (isinstance(value, list) and not all(type(v) is str for v in value)):
                raise DelegitError(f"{self.where}: {key} must be {_TYPE_NAMES[types[key]]}.", "Correct the file.")
        return dict(self.values)

    def only(self, *keys: str) -> None:
        reject_unknown(self.values, keys, self.where)

    def invalid(self, key: str, wanted: str) -> DelegitError:
        return DelegitError(f"{self.where} has a bad value for '{key}'.", f"It must be {wanted}.")

    def table(self, key: str) -> Table:
        if not isinstance(value := self.values.get(key, {}), dict):
            raise self.invalid(key, f"a table headed [{key}]")
        return Table(value, f"[{key}] in {self.where}")

    def tables(self, key: str) -> list[Table]:
        """Those headed `[[key]]`, each known by its number."""
        entries = self.values.get(key)
        if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise DelegitError(f"{self.where} has no {key}s.", f"Give each a table headed [[{key}]].")
        return [Table(entry, f"{key.title()} {number} of {self.where}") for number, entry in enumerate(entries, 1)]

    def require_version(self, version: int) -> None:
        if self.values.get("version", version) != version:
            raise self.invalid("version", f"{version} for this release; a newer delegit may read others")

    def text(self, key: str) -> str | None:
        if (value := self.values.get(key)) is not None and not _is_text(value):
            raise self.invalid(key, "text that is not empty")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of texts, or one alone."""
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(map(_is_text, values)):
            raise self.invalid(key, "text, or a list of texts, none of them empty")
        return tuple(values)

    def choice(self, key: str, choices: tuple[object, ...]) -> Any:
        if (value := self.values.get(key)) is not None and value not in choices:
            raise self.invalid(key, " or ".join(repr(choice).lower() for choice in choices))
        return value

    def share(self, key: str) -> float | None:
        if (value := self.values.get(key)) is not None and (type(value) not in (int, float) or not 0 <= value <= 1):
            raise self.invalid(key, "a number from 0 to 1")
        return value

    def switch(self, key: str) -> bool | None:
        if (value := self.values.get(key)) is not None and not isinstance(value, bool):
            raise self.invalid(key, _TYPE_NAMES[bool])
        return value

    def count(self, key: str) -> int | None:
        if (value := self.values.get(key)) is not None and (type(value) is not int or value < 0):
            raise self.invalid(key, "a whole number, 0 or more")
        return value

    def seconds(self, key: str) -> float | None:
        if (value := self.values.get(key)) is not None and (type(value) not in (int, float) or not 0 < value < 1e9):
            raise self.invalid(key, "a number of seconds above 0")
        return value


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


def reject_unknown(keys: Collection[str], known: Collection[str], where: str, noun: str = "key") -> None:
    """Stop at a misspelt key, and suggest the nearest right one."""
    for key in keys:
        if key not in known:
            from difflib import get_close_matches

            near = get_close_matches(key, list(known), 1)
            hint = f"Did you mean '{near[0]}'?" if near else f"Use one of: {', '.join(sorted(known))}."
            raise DelegitError(f"{where} has an unknown {noun} '{key}'.", hint)
