"""One chat completion, taken only if the endpoint says that it is whole."""

from __future__ import annotations

import json
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from delegit.delegates.context_limit import is_overflow, was_cut
from delegit.delegates.endpoint import find_endpoint
from delegit.delegates.keys import redact
from delegit.delegates.protocol import Reply
from delegit.delegates.reply import without_thoughts
from delegit.delegates.settings import load_settings
from delegit.errors import DelegitError

if TYPE_CHECKING:
    import openai

_DEFAULT_TIMEOUT = 600.0
_CONNECT_TIMEOUT = 10.0
_DOES_NOT_FIT = "the files do not fit the model's context, so name fewer paths"
_WHOLE = ("stop", "eos", "eos_token", "end_turn")
_ENDINGS = {
    "model_length": _DOES_NOT_FIT,
    "model_context_window_exceeded": _DOES_NOT_FIT,
    "length": "the reply was cut off at the model's length limit",
    "content_filter": "the endpoint's content filter stopped the reply",
}


class Chat:
    """A model at an OpenAI-compatible endpoint. Raises DelegitError at once if the key is missing."""

    def __init__(self, model: str, base_url: str | None = None) -> None:
        settings = load_settings()
        self.model = model
        self._endpoint = find_endpoint(base_url, settings)
        self._request = dict(settings.request)

    def complete(
        self, system: str, user: str, *, timeout: float | None = None, examples: Sequence[tuple[str, str]] = ()
    ) -> Reply:
        """Ask in a fresh conversation, after any examples of a question and its answer.

        Raises DelegitError where asking again cannot help: no server, a refused key, an unknown model.
        """
        import openai

        turns = [("system", system)]
        for question, answer in examples:
            turns += [("user", question), ("assistant", answer)]
        turns.append(("user", user))
        seconds = _DEFAULT_TIMEOUT if timeout is None else timeout
        try:
            return self._reply(self._post(turns, seconds), f"{system}\n{user}")
        except TimeoutError:
            return Reply(failure=f"the model gave no reply within {seconds:g} s")
        except openai.APIStatusError as error:
            said = _said(error.body)
            if is_overflow(error.status_code, str(error.body)):
                return Reply(failure=f"{_DOES_NOT_FIT} ({said})")
            raise self._refusal(error.status_code, said) from None
        except openai.OpenAIError as error:
            raise DelegitError(
                f"Cannot reach {self._endpoint.url}: {_said(str(error.__cause__ or error))}",
                "Start the server, or correct --base-url or OPENAI_BASE_URL.",
            ) from None

    def _client(self, seconds: float) -> openai.OpenAI:
        import openai

        endpoint = self._endpoint
        key = endpoint.key or "none"  # local servers need no key, but the package insists on one
        timeout = openai.Timeout(seconds + 1, connect=_CONNECT_TIMEOUT)
        if version := endpoint.azure_version:
            return openai.AzureOpenAI(azure_endpoint=endpoint.url, api_key=key, api_version=version, timeout=timeout)
        return openai.OpenAI(base_url=endpoint.url, api_key=key, timeout=timeout)

    def _post(self, turns: list[tuple[str, str]], seconds: float) -> bytes:
        """The response's body. The package times each read, so a thread holds its retries to one deadline."""
        body: Future[bytes] = Future()
        messages: Any = [{"role": role, "content": text.encode(errors="replace").decode()} for role, text in turns]

        def post() -> None:
            try:
                create = client.chat.completions.with_raw_response.create
                body.set_result(create(model=self.model, messages=messages, extra_body=self._request).content)
            except Exception as error:
                body.set_exception(error)

        with self._client(seconds) as client:
            threading.Thread(target=post, daemon=True).start()
            return body.result(seconds)

    def _reply(self, raw: bytes, prompt: str) -> Reply:
        if not raw.lstrip().startswith((b"{", b"data:")):
            raise DelegitError(
                f"{self._endpoint.url} answered with something other than a chat completion.",
                "Check the endpoint's URL: most end in /v1.",
            )
        try:
            body = json.loads(raw)
        except (ValueError, RecursionError):
            return Reply(failure="the endpoint's response was cut off or is not JSON")
        counts = (_dig(body, "usage", name) for name in ("prompt_tokens", "completion_tokens"))
        read, written = (count if isinstance(count, int) and count > 0 else 0 for count in counts)
        choice = _dig(body, "choices", 0)
        text, ending = _text(_dig(choice, "message", "content")), _dig(choice, "finish_reason")
        cached = _dig(body, "usage", "cache_read_input_tokens")  # some gateways count these apart
        failure = None
        if choice is None:
            failure = (
                f"{_DOES_NOT_FIT if is_overflow(200, str(body)) else 'the endpoint sent no reply'} ({_said(body)})"
            )
        elif was_cut(prompt, read + (cached if isinstance(cached, int) else 0)):
            failure = (
                f"the server cut the prompt to {read:,} tokens: {_DOES_NOT_FIT} or enlarge it "
                "(for Ollama, start it with OLLAMA_CONTEXT_LENGTH)"
            )
        elif ending not in _WHOLE:
            failure = _ENDINGS.get(str(ending), "the reply was cut off before the model finished")
        elif refusal := _dig(choice, "message", "refusal"):
            failure = f"the model declined ({_said(refusal)})"
        elif not text.strip():
            failure = "the reply is empty"
        return Reply(text, failure, read, written)

    def _refusal(self, status: int, said: str) -> DelegitError:
        if status in (401, 403):
            hint = f"Set {self._endpoint.key_variable} to a key that this endpoint accepts."
        elif status == 429:
            hint = "Wait and try again, or check the account's quota."
        elif status >= 500:
            hint = "The fault is the server's. Try again later."
        else:
            hint = f"Check the model's name ({self.model}) and the endpoint's URL: most end in /v1."
        return DelegitError(f"{self._endpoint.url} answered {status}: {said}", hint)


def _dig(value: Any, *steps: str | int) -> Any:
    """A part of some JSON of unknown shape, or None."""
    try:
        for step in steps:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _text(content: object) -> str:
    """A message's content, which may be a list of parts, without the model's thoughts."""
    parts = content if isinstance(content, list) else [content]
    texts = (_dig(part, "text") if _dig(part, "type") == "text" else part for part in parts)
    return without_thoughts("".join(text for text in texts if isinstance(text, str)))


def _said(body: object) -> str:
    """An error body as one short line. Servers quote the keys that they refuse."""
    message = _dig(body, "error", "message") or _dig(body, "message") or _dig(body, "error") or body
    return " ".join(redact(str(message)).split())[:300]
