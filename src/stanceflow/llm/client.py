"""Ask an endpoint: from the cache if possible, else within the cap and with one retry loop."""

import random
import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from stanceflow.errors import UserError
from stanceflow.job import log, progress
from stanceflow.llm.cache import ReplyCache, request_key
from stanceflow.llm.ledger import Ledger
from stanceflow.llm.locks import POLL_SECONDS, claim, slot
from stanceflow.llm.reply import Reply, Usage
from stanceflow.llm.settings import Connection, Price
from stanceflow.llm.transport import Failure, Transport

Item = TypeVar("Item")
Result = TypeVar("Result")

_TEMPLATE_TOKENS = 100  # What a server's chat template may add to a prompt.
_GROWTH = (1, 2, 4)  # Of the output limit, while reasoning uses it all up and leaves no answer.
_KEPT = "Every reply so far is kept, and the same command resumes."


class _Stopped(Exception):
    """Another thread has failed."""


class Client:
    def __init__(self, connection: Connection, repeat: int = 0) -> None:
        self.connection, self.endpoint, self.repeat = connection, connection.endpoint, repeat
        self.cache, self._shared = ReplyCache(Path(connection.replies)), Path(connection.shared)
        self._ledger = Ledger(self._shared, connection.cap)
        self._stop, self._connecting = threading.Event(), threading.Lock()
        self._transport: Transport | None = None

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Work on the items side by side. After a failure, requests under way are seen through."""
        with ThreadPoolExecutor(self.endpoint.concurrency) as pool:
            futures = [pool.submit(work, item) for item in items]
            try:
                asking = f"Asking {self.endpoint.model}"
                for future in progress(as_completed(futures), asking, len(futures)):
                    future.result()
            except BaseException:
                self._stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        return [future.result() for future in futures]

    def key(self, prompt: str, temperature: float | None) -> str:
        identity = self.endpoint.identity | {"temperature": self._temperature(temperature)}
        return request_key(identity, prompt, self.repeat)

    def ask(self, prompt: str, about: Collection[str], temperature: float | None = None) -> Reply:
        """`about` has the ids of the users and posts whose texts are in the prompt."""
        key = self.key(prompt, temperature)
        if (reply := self.stored(key)) is None:
            if self.connection.cache_only:
                raise UserError(
                    f"`llm_cache_only` is set, and {self.cache.folder} lacks a reply of "
                    f"{self.endpoint.model}. Unset it, or restore the settings that the cache was "
                    "filled with."
                )
            with claim(self._shared, key):
                if (reply := self.stored(key)) is None:
                    reply = self._answered(prompt, self._temperature(temperature))
                    self.cache.put(key, reply, self.endpoint.model, about)
        return replace(reply, usage=self._priced(reply.usage))

    def stored(self, key: str) -> Reply | None:
        """A block by moderation is unpaid and may be lifted, so only cache-only mode repeats it."""
        reply = self.cache.get(key)
        return (
            None
            if reply and reply.finish == "blocked" and not self.connection.cache_only
            else reply
        )

    def _temperature(self, own: float | None) -> float:
        return float(self.endpoint.temperature if own is None else own)

    def _answered(self, prompt: str, temperature: float) -> Reply:
        usage = Usage()
        with slot(self._shared, self.endpoint):
            for factor in _GROWTH:
                reply = self._retried(prompt, factor * self.endpoint.output_limit, temperature)
                usage += reply.usage
                if reply.text or reply.refused:
                    break
        return replace(reply, usage=usage)

    def _retried(self, prompt: str, max_tokens: int, temperature: float) -> Reply:
        endpoint, attempt = self.endpoint, 0
        while True:
            try:
                return self._paid(prompt, max_tokens, temperature)
            except Failure as failure:
                attempt += 1
                if failure.lasting or attempt == endpoint.attempts:
                    tries = "" if failure.lasting else f", {attempt} times"
                    cause = str(failure).rstrip(".")
                    raise UserError(f"{endpoint.model} failed{tries}: {cause}. {_KEPT}") from None
                backoff = endpoint.backoff * 2 ** (attempt - 1) * random.uniform(1, 1.25)
                wait = backoff if failure.wait is None else failure.wait
                (log.info if wait >= 10 else log.debug)("Trying again in %.0f s: %s", wait, failure)
                self._stop.wait(wait)

    def _paid(self, prompt: str, max_tokens: int, temperature: float) -> Reply:
        with self._connecting:
            transport = self._transport = self._transport or Transport(self.endpoint)
        # No token is shorter than a byte.
        most = len(prompt.encode()) + _TEMPLATE_TOKENS, max_tokens
        price, booking = self.endpoint.price or Price(input=0, output=0), None
        while booking is None:
            if self._stop.is_set():
                raise _Stopped
            booking = self._ledger.book(sum(most), price.of(*most), self.endpoint.timeout)
            self._stop.wait(0 if booking else 4 * POLL_SECONDS)
        usage = Usage(None, None, None)
        try:
            reply = transport.send(prompt, max_tokens, temperature)
            usage = reply.usage
            return reply
        except Failure as failure:
            usage = failure.usage
            raise
        finally:
            counts = [usage.input_tokens, usage.output_tokens]
            used = [bound if n is None else n for n, bound in zip(counts, most, strict=True)]
            cost = price.of(*used) if usage.cost is None else usage.cost
            self._ledger.settle(booking, sum(used), cost)

    def _priced(self, usage: Usage) -> Usage:
        """The server's own figure if it gave one, else the configured price."""
        price = self.endpoint.price
        if usage.cost is not None or not price or None in (usage.input_tokens, usage.output_tokens):
            return usage
        return replace(usage, cost=price.of(usage.input_tokens or 0, usage.output_tokens or 0))
