"""Nest a flat run of headings and blocks into sections."""

from __future__ import annotations

from delegit.formats.cutting import label
from delegit.formats.model import Role, Unit


class Outline:
    """Takes headings and blocks in document order. A section's own text is its heading."""

    def __init__(self) -> None:
        self.units: list[Unit] = []
        self._open: list[tuple[int, Unit, list[Unit]]] = []

    def heading(self, level: int, title: str, start: int, end: int) -> None:
        self.close(level)
        children: list[Unit] = []
        section = Unit("section", Role.GROUP, start, end, label(title), children)
        self.add(section)
        self._open.append((level, section, children))

    def close(self, level: int) -> None:
        """End the open sections of this level and deeper."""
        while self._open and self._open[-1][0] >= level:
            self._open.pop()

    def add(self, unit: Unit) -> None:
        (self._open[-1][2] if self._open else self.units).append(unit)
        for _, section, _ in self._open:
            section.end = unit.end
