"""Fill in the prompts of `templates/prompts/`."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from delegit.resources import resource

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _environment() -> Environment:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(resource("templates/prompts"))
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def prompt(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values).strip() + "\n"
