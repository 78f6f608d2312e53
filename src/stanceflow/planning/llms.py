"""The rows that each configured endpoint adds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from stanceflow.errors import UserError
from stanceflow.llm.settings import Connection, Endpoint
from stanceflow.planning.config import Config, select
from stanceflow.planning.entries import Entry
from stanceflow.planning.paths import Paths


@dataclass(frozen=True)
class Llm:
    """An endpoint, as one of its rows uses it."""

    method: str  # The id of the entry behind the row.
    endpoint: Endpoint
    config: Config
    paths: Paths

    @property
    def deciding(self) -> dict[str, Any]:
        """A change to these reruns the row. One to the cap, the key or the pace does not."""
        return self.endpoint.identity | self.endpoint.model_dump(include={"price"})

    def connection(self, topic: str) -> dict[str, Any]:
        return Connection(
            endpoint=self.endpoint,
            cap=self.config.llm_cap,
            replies=self.paths.reply_cache.format(topic=topic),
            shared=self.paths.llm_shared,
            cache_only=self.config.llm_cache_only,
        ).model_dump()


def llm_rows(
    config: Config, entries: dict[str, Entry], paths: Paths
) -> Iterator[tuple[str, Entry, Llm]]:
    prompting = [id_ for id_, entry in entries.items() if entry.prompts]
    for id_, endpoint in config.llms.items():
        if config.llm_cap.dollars is not None and endpoint.price is None:
            raise UserError(
                f"In the configuration: llms.{id_} needs a `price` for the cap in dollars to hold. "
                "For a server of your own, write `price: {input: 0, output: 0}`."
            )
        name = endpoint.name or endpoint.model.rpartition("/")[2]
        name += f", {endpoint.max_users} users" if endpoint.max_users else ""
        wanted = prompting if endpoint.methods is None else endpoint.methods
        for method in select("method", wanted, prompting, "users"):
            entry = entries[method]
            row = (entry.row or f"{method}_{{llm}}").replace("{llm}", id_)
            shown = entry.name if "{llm}" in entry.name else f"{entry.name} ({{llm}})"
            yield (
                method if entry.printed_for == id_ else row,
                entry.model_copy(update={"name": shown.replace("{llm}", name)}),
                Llm(method, endpoint, config, paths),
            )
