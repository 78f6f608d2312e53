"""Send one request, once, and say what its outcome means."""

import os
from collections.abc import Mapping
from typing import Any

import openai

from stanceflow.errors import UserError
from stanceflow.llm.reply import Reply, Usage
from stanceflow.llm.settings import Endpoint

UNKNOWN = Usage(None, None, None)
_LONGEST_WAIT = 600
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


class Transport:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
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

    def send(self, prompt: str, max_tokens: int, temperature: float) -> Reply:
        try:
            body = self._client.chat.completions.with_raw_response.create(
                model=self.endpoint.model,
                messages=[{"role": "user", "content": prompt}],
                max_tokens=max_tokens,
                temperature=temperature,
                top_p=self.endpoint.top_p,
                extra_body=self.endpoint.extra_body,
            ).http_response.json()
            return self._reply(body)
        except openai.APIStatusError as error:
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
        raise Failure(f"HTTP {status}: {said[:300].rstrip('.')}.{advice}", usage, not passing, wait)


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    return (content or "").encode(errors="replace").decode()
