"""The columns of the user-stance tables: ControBench's topics, and the user's own."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from stanceflow.errors import UserError
from stanceflow.locations import RESOURCES
from stanceflow.planning.config import Config, select
from stanceflow.planning.paths import Paths
from stanceflow.sources.catalogue import sources


@dataclass(frozen=True)
class Topic:
    name: str
    graph: str  # The JSON file that its corpus is made from.
    selection: dict[str, Any]  # Which classes stay, and the sizes to expect if they are known.
    synthetic: bool = False


class Topics:
    def __init__(self, config: Config, paths: Paths) -> None:
        self.mirror = Path(config.mirror).expanduser() if config.mirror else None
        self.released = yaml.safe_load((RESOURCES / "topics.yaml").read_bytes())
        self.all = {
            id_: Topic(
                topic["name"], paths.source.format(source=topic["source"]), topic["selection"]
            )
            for id_, topic in self.released.items()
        }
        for id_, dataset in config.datasets.items():
            if id_ in self.all:
                raise UserError(f"In the configuration: datasets: '{id_}' is taken. Rename it.")
            name = (dataset.name or id_) + (" (synthetic)" if dataset.synthetic else "")
            selection = {"exclude": dataset.exclude, "min_class_share": dataset.min_class_share}
            self.all[id_] = Topic(name, user_file(dataset.graph), selection, dataset.synthetic)
        names = list(self.all) if config.topics is None else config.topics
        self.selected = select("topic", names, self.all, "controbench")
        for id_ in set(self.selected) & set(config.datasets):
            if not Path(self.all[id_].graph).is_file():
                raise UserError(
                    f"In the configuration: datasets.{id_}.graph: there is no file "
                    f"{self.all[id_].graph}. Paths start from {Path.cwd()}."
                )

    def __getitem__(self, id_: str) -> Topic:
        return self.all[id_]

    def download(self, source: str) -> dict[str, Any]:
        """Where to look for a released file, and how to go on without it."""
        present = [id_ for id_ in self.selected if self._is_present(id_)]
        without = "To go on without it, leave its topic out of `topics`"
        if present:
            without += f": --config 'topics=[{','.join(present)}]'"
        return {"mirror": self.mirror, "without": without, "source": sources()[source]}

    def _is_present(self, id_: str) -> bool:
        if Path(self.all[id_].graph).is_file() or id_ not in self.released:
            return True
        return bool(self.mirror and (self.mirror / self.released[id_]["source"]).is_file())


def user_file(path: str) -> str:
    """A path from the configuration. `stanceflow:` starts one among the shipped resources."""
    if path.startswith("stanceflow:"):
        return (RESOURCES / path.removeprefix("stanceflow:")).as_posix()
    return Path(path).expanduser().as_posix()
