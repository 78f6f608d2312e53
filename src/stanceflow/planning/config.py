"""The configuration. `config/README.md` describes every key."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeInt, model_validator

from stanceflow.errors import UserError, unknown
from stanceflow.llm.settings import Cap, Endpoint
from stanceflow.planning.datasets import Dataset
from stanceflow.schema import Names, Numbers, Schema

Budget = Literal["smoke", "standard", "paper"]


def _checked_id(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name := name.casefold()):
        raise ValueError("this name becomes a file name, so use only letters, digits, _ and -.")
    return name


Id = Annotated[str, AfterValidator(_checked_id)]


class Config(Schema):
    budget: Budget = "standard"
    mirror: str | None = None
    results: str = "results"
    cache: str = "cache"
    private: str = "private"
    topics: Names | None = None
    targets: Names | None = None
    methods: Names | None = None
    seeds: Numbers = Field([42], min_length=1)
    split_seed: NonNegativeInt = 42
    backbones: dict[str, str] = {}
    files: dict[str, str] = {}
    released_relations: bool = True
    whole_target: bool = False
    corrections: dict[str, dict[Literal["mentions", "edges"], str]] = {}
    keep_weights: bool = False
    gpu_resources: dict[str, int | str] = {}
    datasets: dict[Id, Dataset] = {}
    find_subreddits: Names = []
    llms: dict[Id, Endpoint] = {}
    llm_cap: Cap = Cap(tokens=5_000_000)
    llm_cache_only: bool = False
    compare: list[tuple[str, str]] = []
    method_settings: dict[str, dict[str, Any]] = {}
    method_entries: dict[Id, dict[str, Any]] = {}

    @model_validator(mode="before")
    @classmethod
    def _blank_is_default(cls, given: dict[str, Any]) -> dict[str, Any]:
        known = cls.model_fields
        return {key: value for key, value in given.items() if value is not None or key not in known}


def select(what: str, names: list[str] | None, valid: Iterable[str]) -> list[str]:
    """The full ids that `names` mean, in order; with None, all. Half an id names every match."""
    valid, chosen = list(valid), []
    if names == []:
        raise UserError(f"In the configuration: `{what}s` is empty. Name one, or remove the key.")
    for name in map(str.casefold, valid if names is None else names):
        matches = [id_ for id_ in valid if name in (id_, id_.partition("/")[0])]
        matches = matches or [id_ for id_ in valid if name == id_.rpartition("/")[2]]
        if not matches:
            known = valid if "/" in name else {id_.rpartition("/")[2] for id_ in valid}
            raise UserError(f"In the configuration: {what}s: {unknown(what, name, known)}")
        chosen += matches
    return list(dict.fromkeys(chosen))
