"""Which delegate to use, in a form that can be stored for `--resume`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, get_args

from delegit.delegates.keys import redact, unredact
from delegit.errors import DelegitError
from delegit.frozen import Frozen

if TYPE_CHECKING:
    from delegit.delegates.protocol import Delegate

Kind = Literal["model", "agent", "exec"]


class DelegateSpec(Frozen):
    kind: Kind
    name: str  # the model, the agent preset or the command
    base_url: str | None = None  # for a model; None leaves it to the environment and the user's config

    def build(self) -> Delegate:
        """Raises DelegitError if a key, a preset or an agent's program is missing. Uses no network."""
        if self.kind == "model":
            from delegit.delegates.chat import Chat
            from delegit.delegates.model import ModelDelegate

            return ModelDelegate(Chat(self.name, self.base_url))
        if self.kind == "agent":
            from delegit.delegates.agents import find_agent

            return find_agent(self.name)
        from delegit.delegates.command import CommandDelegate

        return CommandDelegate(self.name)

    def to_json(self) -> dict[str, Any]:
        """A key that was written into a command is stored as the name of its variable."""
        return {"kind": self.kind, "name": redact(self.name), "base_url": self.base_url}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> DelegateSpec:
        if stored.get("kind") not in get_args(Kind) or not isinstance(stored.get("name"), str):
            raise DelegitError("The stored delegate cannot be read.", "Start the run again.")
        name = unredact(stored["name"])
        if name is None:
            raise DelegitError(
                f"The run's command held a key, which was not stored: {stored['name']}",
                "Export the variable that it names, or start again with the key in a variable.",
            )
        return cls(stored["kind"], name, stored.get("base_url"))
