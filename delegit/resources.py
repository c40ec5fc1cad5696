"""Find the files of `hooks/` and `templates/`, in a wheel or in a checkout."""

from __future__ import annotations

from pathlib import Path


def resource(name: str) -> Path:
    """The path of a shipped file or folder, such as `templates/plan.toml`."""
    package = Path(__file__).parent
    installed = package / "_data"
    return (installed if installed.is_dir() else package.parent) / name
