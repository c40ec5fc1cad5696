"""Decide where chat requests go and which key goes with them."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from delegit.delegates.keys import key_from
from delegit.delegates.settings import Settings
from delegit.errors import DelegitError

_OPENAI = "https://api.openai.com/v1"
_AZURE_HOSTS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
_EXAMPLE = "Give it like http://localhost:11434/v1 (Ollama) or http://localhost:8080/v1 (llama.cpp)."


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    key_variable: str
    key: str | None = field(default=None, repr=False)
    azure_version: str | None = None  # set for Azure's dated API, which has its own paths and header


def valid_url(url: str) -> str:
    """The URL of an endpoint without its last slash. One that could hold a key is refused, unquoted."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise DelegitError("The endpoint is not an http or https URL.", _EXAMPLE)
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise DelegitError(
            "The endpoint's URL holds a password or a query.",
            "Remove it. A key goes in OPENAI_API_KEY, and Azure's api-version in OPENAI_API_VERSION.",
        )
    return url.rstrip("/")


def find_endpoint(base_url: str | None, settings: Settings) -> Endpoint:
    """The flag comes first, then the environment, then the user's config, then OpenAI."""
    azure_url = os.environ.get("AZURE_OPENAI_ENDPOINT")
    url = valid_url(base_url or os.environ.get("OPENAI_BASE_URL") or azure_url or settings.base_url or _OPENAI)
    azure = url == (azure_url or "").rstrip("/") or (urlsplit(url).hostname or "").endswith(_AZURE_HOSTS)

    variable = "AZURE_OPENAI_API_KEY" if azure else "OPENAI_API_KEY"
    if settings.key_variable and url == (settings.base_url or _OPENAI).rstrip("/"):
        variable = settings.key_variable  # a configured key goes to the configured endpoint alone
    key = key_from(variable)
    if key is None and (azure or url == _OPENAI):
        raise DelegitError(
            f"There is no key for {url}: {variable} is not set.",
            f"Set {variable}, or name a local server, as in --base-url http://localhost:11434/v1.",
        )
    if key and not (key.isascii() and key.isprintable()):
        raise DelegitError(f"{variable} holds characters that no key has.", "Set it again, with the key alone.")

    if not azure or url.endswith("/v1"):
        return Endpoint(url, variable, key)
    root = url.removesuffix("/openai")
    if version := os.environ.get("OPENAI_API_VERSION"):
        return Endpoint(root, variable, key, version)
    return Endpoint(f"{root}/openai/v1", variable, key)
