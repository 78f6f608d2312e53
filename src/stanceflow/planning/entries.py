"""Method entries: the shipped ones in `config/methods`, and the user's under `method_entries`."""

from typing import Any, Literal

import yaml
from pydantic import Field, PositiveInt

from stanceflow.errors import UserError, unknown
from stanceflow.locations import WORKFLOW
from stanceflow.planning.config import Budget, Config
from stanceflow.schema import Schema

Stage = Literal["text_vectors", "document_means", "document_poolers"]


class Entry(Schema):
    method: str = Field(pattern=r"^.+:\w+$")
    name: str = ""
    group: str = "Own"
    citation: str = ""
    needs: list[Stage] = []
    prompts: dict[str, str] = {}  # With these, the entry is a row for each endpoint.
    row: str = ""  # The id of such a row, with {llm} for the endpoint's.
    printed_for: str = ""  # The endpoint that the paper used, whose row has the entry's own id.
    settings: dict[str, Any] = {}
    search: dict[str, list[Any]] = {}
    draws: PositiveInt | None = None  # Of the grid's points; all of them if unset.
    trial_settings: dict[str, Any] = {}
    trial_jobs: bool = False  # Each trial is a job of its own.
    large: bool = False  # Its weights are deleted after use, unless `keep_weights` is set.
    threads: PositiveInt = 1
    mem_mb: PositiveInt = 2000
    runtime: PositiveInt = 60
    budgets: dict[Budget, dict[str, Any]] = {}  # Keys that differ at a budget.


def load_entries(config: Config) -> dict[str, Entry]:
    """Every entry as it stands at the configured budget."""
    shipped = yaml.safe_load((WORKFLOW / "config/methods/users.yaml").read_bytes())
    written = {id_: keys for id_, keys in shipped.items() if not id_.startswith(".")}
    for id_ in config.method_entries.keys() & written.keys():
        raise UserError(
            f"In the configuration: method_entries: '{id_}' is taken. To change that method, "
            f"choose a new id and give it `variant_of: {id_}`."
        )
    entries: dict[str, Entry] = {}
    for id_, keys in (written | config.method_entries).items():
        where, keys = f"the method entry '{id_}'", dict(keys)
        if base := keys.pop("variant_of", None):
            if base not in entries:
                raise UserError(f"In {where}: {unknown('method', base, entries)}")
            keys = _varied(
                entries[base], {"name": id_, "group": "Own", "row": "", "printed_for": ""} | keys
            )
        entry = Entry.parse({"name": id_} | keys, where)
        if entry.prompts and entry.search:
            raise UserError(
                f"In {where}: a `search` would pay for calls that no estimate covers. "
                "Give each setting an entry of its own."
            )
        entries[id_] = Entry.parse(_varied(entry, entry.budgets.get(config.budget, {})), where)
    return entries


def _varied(entry: Entry, keys: dict[str, Any]) -> dict[str, Any]:
    """`keys` replace the entry's, but `prompts` and `settings` join its own."""
    fixed = keys.get("settings") or {}
    search = {name: values for name, values in entry.search.items() if name not in fixed}
    inherited = entry.model_dump(exclude={"budgets"}) | {"search": search}
    prompts = entry.prompts | (keys.get("prompts") or {})
    return inherited | keys | {"settings": entry.settings | fixed, "prompts": prompts}
