"""The checked configuration, as the rules ask about it."""

import re
import sys
from collections.abc import Iterable
from typing import Any

from stanceflow.errors import UserError
from stanceflow.fingerprint import fingerprint
from stanceflow.locations import WORKFLOW
from stanceflow.planning.backbones import Backbones
from stanceflow.planning.config import Config, select
from stanceflow.planning.entries import load_entries
from stanceflow.planning.llms import llm_rows
from stanceflow.planning.paths import Paths
from stanceflow.planning.tables import plan_table
from stanceflow.planning.topics import Topics
from stanceflow.planning.variants import Variant
from stanceflow.reporting.declaration import PlannedTable, declarations


class Plan:
    def __init__(self, given: dict[str, Any]) -> None:
        self.config = config = Config.parse(given, "the configuration")
        self.paths = Paths(config.results, config.cache, config.private)
        self.topics = Topics(config, self.paths)
        entries = load_entries(config)
        self.backbones = Backbones(config, entries)
        self.variants = {
            id_: Variant(id_, entry, self.backbones, self.paths)
            for id_, entry in entries.items()
            if not entry.prompts
        }
        for id_, entry, llm in llm_rows(config, entries, self.paths):
            if id_ in self.variants:
                raise UserError(f"In the configuration: llms: the row '{id_}' is taken. Rename it.")
            self.variants[id_] = Variant(id_, entry, self.backbones, self.paths, llm)
        self.methods = self._selected(list(entries))
        self.compare = [
            (first, second)
            for pair in config.compare
            for first, second in [
                [select("row", [name], self.variants, "users")[0] for name in pair]
            ]
        ]
        self.seeds = list(dict.fromkeys(config.seeds))
        for id_ in self.methods:  # A missing file or an empty search stops the run before any job.
            _ = self.variants[id_].code, self.variants[id_].candidates

    def _selected(self, entries: list[str]) -> list[str]:
        """The id of a prompting method selects its row for every endpoint."""
        if self.config.methods is None:
            return list(self.variants)
        chosen = []
        for name in select("method", self.config.methods, {*self.variants, *entries}, "users"):
            rows = [
                id_ for id_, v in self.variants.items() if name in (id_, v.llm and v.llm.method)
            ]
            if not rows:
                raise UserError(
                    f"In the configuration: methods: '{name}' needs an endpoint under `llms`."
                )
            chosen += rows
        return list(dict.fromkeys(chosen))

    def table(self, name: str) -> PlannedTable:
        smoke = self.config.budget == "smoke"
        declared = declarations()[name]
        return plan_table(declared, self.topics, self.variants, self.methods, smoke, self.paths)

    def with_temporary_weights(self, temporary: bool) -> list[str]:
        drop = not self.config.keep_weights
        return [id_ for id_, v in self.variants.items() if (v.entry.large and drop) == temporary]


def load_plan(given: dict[str, Any]) -> Plan:
    try:
        return Plan(given)
    except UserError as error:
        sys.exit(f"Error: {error}")  # Snakemake would print a traceback for any exception.


def script_code(name: str) -> str:
    """The digest of a rule's script and of all that it imports."""
    return fingerprint(str(WORKFLOW / "workflow" / "scripts" / f"{name}.py"))


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. With no names, it matches nothing."""
    return "|".join(map(re.escape, names)) or "(?!)"
