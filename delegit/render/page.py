"""Self-contained HTML pages: no script, no request, and every value escaped."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from delegit.gate import DEFAULT_FLOOR
from delegit.render.text import percent
from delegit.resources import resource

_WIDTH, _HEIGHT = 1000, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 905, 12, 222
_INVISIBLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Mark(NamedTuple):
    """A point that stands out and links to its details."""

    label: str
    href: str


@dataclass(frozen=True)
class Series:
    """Shares from 0 to 1, the first of them at position 0."""

    name: str
    values: Sequence[float]
    marks: Mapping[int, Mark] = field(default_factory=dict)


def render_page(template: str, **context: object) -> str:
    """Fill a template of `templates/pages/`. Characters that would hide or reorder text are spelt out."""
    page = _environment().get_template(template).render(context)
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], page)


def curve(series: Sequence[Series], description: str, x_label: str = "step", floor: float = DEFAULT_FLOOR) -> Markup:
    """An inline SVG chart of some series, with the floor as a dashed line. `description` is for screen readers."""
    last = max(1, max((len(line.values) - 1 for line in series), default=1))
    lowest = min([floor - 0.01, *(value for line in series for value in line.values)])
    y_step = _round_step((1 - lowest) * 100 / 5)
    depth = min(100, math.ceil((1 - lowest) * 100 / y_step) * y_step)

    def x(position: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * position / last, 1)

    def y(share: float) -> float:
        return round(_TOP + (_BOTTOM - _TOP) * (1 - share) * 100 / depth, 1)

    return Markup(
        render_page(
            "curve.html",
            description=description,
            x_label=x_label,
            width=_WIDTH,
            height=_HEIGHT,
            left=_LEFT,
            right=_RIGHT,
            bottom=_BOTTOM,
            x_ticks=[(x(at), at) for at in range(0, last + 1, _round_step(last / 12))],
            y_ticks=[(y(1 - down / 100), f"{100 - down}%") for down in range(0, depth + 1, y_step)],
            floor_y=y(floor),
            floor_label=f"{floor:.0%} floor",
            lines=[(line, [(x(at), y(value)) for at, value in enumerate(line.values)]) for line in series],
        )
    )


def _round_step(least: float) -> int:
    """The smallest of 1, 2, 5, 10, 20, 50... that is at least `least`."""
    power = 10 ** max(0, math.floor(math.log10(least)))
    return next(int(step * power) for step in (1, 2, 5, 10) if step * power >= least)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(resource("templates/pages")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = percent
    return environment
