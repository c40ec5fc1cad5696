"""Frozen dataclasses for the modules that every check and hook loads.

`@dataclass(frozen=True)` compiles six methods for each class at every start, which took a tenth of a small check.
"""

from __future__ import annotations

from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, field, fields
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Frozen:
    """A subclass is a dataclass whose methods are these. With `eq=False` it is equal to itself alone."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    _defaults: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, *, eq: bool = True) -> None:
        dataclass(init=False, repr=False, eq=False)(cls)
        cls._defaults = {each.name: each.default for each in fields(cls) if each.default is not MISSING}
        if not eq:
            cls.__eq__, cls.__hash__ = object.__eq__, object.__hash__  # type: ignore[method-assign]

    def __init__(self, *args: Any, **named: Any) -> None:
        known = self.__dataclass_fields__
        given = dict(zip(known, args, strict=False), **named)
        values = self._defaults | given
        if len(values) < len(known):
            factories = ((name, each.default_factory) for name, each in known.items() if name not in values)
            values |= {name: make() for name, make in factories if make is not MISSING}
        if len(given) < len(args) + len(named) or values.keys() != known.keys():
            raise TypeError(f"{type(self).__name__} takes {', '.join(known)}, each once")
        object.__setattr__(self, "__dict__", values)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")

    def __eq__(self, other: object) -> bool:
        return _values(self) == _values(other) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(_values(self))

    def __repr__(self) -> str:
        shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
        return f"{type(self).__qualname__}({', '.join(shown)})"


def _values(value: Frozen) -> tuple[object, ...]:
    return tuple(map(vars(value).__getitem__, value.__dataclass_fields__))
