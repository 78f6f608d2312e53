"""The checked configuration, as the rules ask about it."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from stanceflow.errors import UserError
from stanceflow.fingerprint import fingerprint
from stanceflow.locations import WORKFLOW
from stanceflow.planning.backbones import Backbones
from stanceflow.planning.config import Config, select
from stanceflow.planning.entries import load_entries, of_endpoint
from stanceflow.planning.llms import served_entries
from stanceflow.planning.paths import Paths
from stanceflow.planning.rows import Rows
from stanceflow.planning.subjects import Subject
from stanceflow.planning.targets import Targets
from stanceflow.planning.topics import Topics
from stanceflow.planning.variants import Setup, Variant, check_files

T = TypeVar("T")


class Plan:
    def __init__(self, given: dict[str, Any]) -> None:
        self.config = config = Config.parse(given, "the configuration")
        self.paths = Paths(config.results, config.cache, config.private)
        self.topics, self.targets = Topics(config, self.paths), Targets(config, self.paths)
        entries = load_entries(config)
        listed = [entry for own in entries.values() for entry in own.values()]
        check_files(config, listed)
        self.backbones = Backbones(config, listed)
        setup = Setup(config, self.backbones, self.paths, of_endpoint(entries["texts"]))
        served = served_entries(config, entries)
        self.rows = {kind: Rows(kind, own, served, setup) for kind, own in entries.items()}
        self.users, self.texts = self.rows["users"], self.rows["texts"]
        names = [name for rows in self.rows.values() for name in rows.names]
        chosen = None if config.methods is None else select("method", config.methods, names)
        for rows in self.rows.values():
            rows.select(chosen)
        comparable = [f"users/{id_}" for id_ in self.users.all]
        self.cases = [
            [select("row", [name], comparable)[0].removeprefix("users/") for name in pair]
            for pair in config.cases
        ]
        self.seeds = list(dict.fromkeys(config.seeds))

    def variant(self, kind: str, id_: str) -> Variant:
        return self.rows[kind][id_]

    def subject(self, kind: str, id_: str) -> Subject:
        return self.topics[id_] if kind == "users" else self.targets[id_]

    def selected(self, kind: str) -> list[Subject]:
        ids = self.topics.selected if kind == "users" else self.targets.selected
        return [self.subject(kind, id_) for id_ in ids]

    def columns(self, kind: str) -> Mapping[str, Subject]:
        """By full id."""
        return self.topics.columns if kind == "users" else self.targets.columns

    def named_rows(self, kind: str, names: list[str], key: str) -> list[Variant]:
        """The rows of one kind that `names`, under the configuration's `key`, mean."""
        rows = self.rows[kind]
        full = select("row", names, rows.names, key) if names else []
        return [rows[id_] for id_ in rows.meant_by(full, key)]

    def with_temporary_weights(self, kind: str, temporary: bool) -> list[str]:
        return [id_ for id_, v in self.rows[kind].all.items() if v.is_temporary == temporary]


def checked(planning: Callable[..., T], *arguments: Any) -> T:
    try:
        return planning(*arguments)
    except UserError as error:
        sys.exit(f"Error: {error}")  # Snakemake would print a traceback for any exception.


def script_code(name: str) -> str:
    """The digest of a rule's script and of all that it imports."""
    return fingerprint(str(WORKFLOW / "workflow" / "scripts" / f"{name}.py"))


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. With no names, it matches nothing."""
    return "|".join(map(re.escape, names)) or "(?!)"
