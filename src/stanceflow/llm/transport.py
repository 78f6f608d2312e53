"""Send one request, once, and say what its outcome means."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import openai

from stanceflow.errors import UserError
from stanceflow.llm.json_replies import JsonSchema
from stanceflow.llm.reply import FIRST_TOKENS, LAST_TOKENS, Reply, Usage
from stanceflow.llm.settings import REASONING_TOKENS, Endpoint

UNKNOWN = Usage(None, None, None)
_LONGEST_WAIT = 600
_SAMPLING = ("temperature", "top_p")
_OF_SCHEMA = re.compile("response.format|schema|structured.output")
_PIECES = re.compile(r"\w+|[^\w\s]+")
_SHORTEST_CONTEXT = 500
_ALTERNATIVES = 5
_ADVICE = {
    400: "Check the endpoint's settings. If the prompt is too long, lower the method's limits.",
    401: "Check the key in the variable that `key_env` names.",
    402: "Add credit to the account.",
    403: "Check that the key may use this model.",
    404: "Check `base_url` and `model`.",
}


class Failure(Exception):
    """`usage` is what it may have cost. One that is not `lasting` is worth another try."""

    def __init__(
        self, message: str, usage: Usage, lasting: bool = False, wait: float | None = None
    ) -> None:
        super().__init__(message)
        self.usage, self.lasting, self.wait = usage, lasting, wait


class Unsupported(Failure):
    """The server will not take a field. The transport leaves it out from now on."""


class UnknownModel(Failure):
    """The server does not have the model."""


class Transport:
    def __init__(self, endpoint: Endpoint, token_probabilities: bool = False) -> None:
        self.endpoint = endpoint
        self._unsupported = set[str]() if token_probabilities else {"logprobs"}
        self._key = os.environ.get(endpoint.key_env, "").strip() if endpoint.key_env else ""
        if endpoint.key_env and not (self._key and self._key.isprintable() and self._key.isascii()):
            raise UserError(
                f"{endpoint.model} needs a key in the environment variable {endpoint.key_env}. "
                "Set it, or set `llm_cache_only: true` to use stored replies alone."
            )
        # Without a key of its own, the client would send OPENAI_API_KEY to whoever this is.
        self._client = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=self._key or "none",
            max_retries=0,
            timeout=endpoint.timeout,
        )

    @property
    def output_limit(self) -> int:
        """A model that refuses `max_tokens` reasons first, which uses up part of the limit."""
        reasons = "max_tokens" in self._unsupported
        return max(self.endpoint.output_limit, REASONING_TOKENS * reasons)

    def lists_model(self) -> bool | None:
        """Whether the server lists this model; None if it has no list, or cannot be reached."""
        try:
            models = self._client.with_options(timeout=10).models.list().data
            return self.endpoint.model in {model.id for model in models}
        except (openai.OpenAIError, ValueError, TypeError, AttributeError):
            return None

    def send(
        self, prompt: str, max_tokens: int, temperature: float, schema: JsonSchema | None = None
    ) -> Reply:
        unsupported = set(self._unsupported)
        wanted: dict[str, Any] = {"temperature": temperature, "top_p": self.endpoint.top_p}
        if schema:
            form = {"name": "reply", "strict": True, "schema": schema}
            wanted["response_format"] = {"type": "json_schema", "json_schema": form}
        fields = {name: value for name, value in wanted.items() if name not in unsupported}
        fields["max_completion_tokens" if "max_tokens" in unsupported else "max_tokens"] = (
            max_tokens
        )
        if "logprobs" not in unsupported:
            fields |= {"logprobs": True, "top_logprobs": _ALTERNATIVES}
        try:
            body = self._client.chat.completions.with_raw_response.create(
                model=self.endpoint.model,
                messages=[{"role": "user", "content": prompt}],
                extra_body=self.endpoint.extra_body,
                **fields,
            ).http_response.json()
            reply = self._reply(body)
            left_out = tuple(name for name in wanted if name in unsupported)
            return replace(reply, left_out=left_out, prompt_cut=_is_cut(prompt, reply.usage))
        except openai.APIStatusError as error:
            if (field := _unsupported_field(error)) and field in fields:
                self._unsupported.add(field)
                raise Unsupported(field, Usage()) from None
            return self._error(error.status_code, error.body, error.response.headers, Usage())
        except openai.APIConnectionError as error:
            cause = type(error.__cause__ or error).__name__
            usage = Usage() if cause.startswith("Connect") else UNKNOWN
            raise Failure(f"no answer from {self.endpoint.base_url} ({cause})", usage) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Failure("the answer is not a chat completion", UNKNOWN) from None

    def _reply(self, body: dict[str, Any]) -> Reply:
        used = body.get("usage") or {}
        usage = Usage(used.get("prompt_tokens"), used.get("completion_tokens"), used.get("cost"))
        choice = (body.get("choices") or [{}])[0]
        finish, error = choice.get("finish_reason"), body.get("error") or choice.get("error")
        if error or finish == "error":
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) else 502
            return self._error(status, error, {}, usage if used or choice else Usage())
        message = choice["message"]
        refused = finish == "content_filter" or message.get("refusal")
        return Reply(
            _text(message.get("refusal") or message.get("content")),
            _text(message.get("reasoning") or message.get("reasoning_content")),
            "refused" if refused else "length" if finish == "length" else "stop",
            usage,
            tokens=_outer_tokens(choice),
        )

    def _error(self, status: int, error: Any, headers: Mapping[str, str], usage: Usage) -> Reply:
        details = error if isinstance(error, dict) else {"message": error}
        said = str(details.get("message") or details.get("detail") or "no message")
        marks = f"{said} {details.get('code')} {list(details.get('metadata') or ())}".casefold()
        if status in (400, 403) and any(
            mark in marks for mark in ("moderation", "flagged", "content_policy", "content_filter")
        ):
            return Reply(finish="blocked", usage=usage)
        asked = headers.get("retry-after", "")
        wait = min(float(asked), _LONGEST_WAIT) if asked.replace(".", "", 1).isdigit() else None
        passing = status in (408, 409, 429) or status >= 500 or (status == 402 and bool(asked))
        said = said.replace(self._key, "[key]") if self._key else said
        advice = "" if passing else " " + _ADVICE.get(status, _ADVICE[400])
        message = f"HTTP {status}: {said[:300].rstrip('.')}.{advice}"
        is_unknown = status in (400, 404) and "model" in marks and "not supported with" not in marks
        raise (UnknownModel if is_unknown else Failure)(message, usage, not passing, wait)


def _unsupported_field(error: openai.APIStatusError) -> str | None:
    """A field that is refused as such. One whose value is out of range is the user's to correct."""
    said = str(error.body).casefold()
    if "logprob" in said and error.status_code in (400, 403, 422):
        return "logprobs"
    if _OF_SCHEMA.search(said) and error.status_code in (400, 404, 405, 422):
        return "response_format"
    if error.status_code != 400:
        return None
    if "max_completion_tokens" in said and "too large" not in said:
        return "max_tokens"
    named = [name for name in _SAMPLING if name == error.param or f"'{name}'" in said]
    return named[0] if named and re.search("unsupported|not support", said) else None


def _outer_tokens(choice: dict[str, Any]) -> tuple[tuple[str, dict[str, float]], ...]:
    given, tokens = (choice.get("logprobs") or {}).get("content") or [], []
    for each in given[:FIRST_TOKENS] + given[FIRST_TOKENS:][-LAST_TOKENS:]:
        likeliest = (
            other for other in each.get("top_logprobs") or [] if other["logprob"] is not None
        )
        odds = {_text(other["token"]): math.exp(other["logprob"]) for other in likeliest}
        tokens.append((_text(each["token"]), odds))
    return tuple(tokens)


def _is_cut(prompt: str, usage: Usage) -> bool:
    """Some servers cut a prompt to their context in silence. A token is seldom over one word."""
    return _SHORTEST_CONTEXT <= (usage.input_tokens or 0) < 0.75 * len(_PIECES.findall(prompt))


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    return (content or "").encode(errors="replace").decode()
