"""The columns of the user-stance tables: ControBench's topics, and the user's own."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from stanceflow.errors import UserError
from stanceflow.locations import RESOURCES
from stanceflow.planning.config import Config, select
from stanceflow.planning.datasets import Dataset, user_file
from stanceflow.planning.paths import Paths
from stanceflow.sources.catalogue import sources


@dataclass(frozen=True)
class Topic:
    id: str
    dataset: Dataset
    expect: dict[str, int]  # The sizes that a released graph must have.

    @property
    def name(self) -> str:
        return (self.dataset.name or self.id) + (" (synthetic)" if self.dataset.synthetic else "")

    @property
    def where(self) -> str:
        """How messages refer to it."""
        return self.file("graph") or f"The dataset '{self.id}'"

    @property
    def selection(self) -> dict[str, Any]:
        return self.dataset.model_dump(include={"exclude", "min_class_share"})

    @property
    def brief(self) -> dict[str, Any]:
        """What a prompt may say of it."""
        return {
            "subject": self.dataset.subject or self.dataset.name or self.id,
            "expert": self.dataset.expert or "social scientist",
            "flairs": self.file("flairs"),
        }

    def file(self, key: str) -> str | None:
        return user_file(path) if (path := getattr(self.dataset, key)) else None

    def existing(self, key: str) -> list[str]:
        """A flair map is written after the flairs have been seen, so it may not be there yet."""
        return [path] if (path := self.file(key)) and Path(path).exists() else []


class Topics:
    def __init__(self, config: Config, paths: Paths) -> None:
        self.mirror, self._paths = (
            Path(config.mirror).expanduser() if config.mirror else None,
            paths,
        )
        self.released = yaml.safe_load((RESOURCES / "topics.yaml").read_bytes())
        self.all = {
            id_: Topic(
                id_,
                Dataset(graph=paths.source.format(source=topic["source"]), **topic["dataset"]),
                topic["expect"],
            )
            for id_, topic in self.released.items()
        }
        for id_, dataset in config.datasets.items():
            if id_ in self.all:
                raise UserError(f"In the configuration: datasets: '{id_}' is taken. Rename it.")
            self.all[id_] = Topic(id_, dataset, {})
        self.from_files = [id_ for id_, topic in self.all.items() if topic.dataset.graph]
        self.from_reddit = [id_ for id_ in self.all if id_ not in self.from_files]
        names = list(self.all) if config.topics is None else config.topics
        self.selected = select("topic", names, self.all, "controbench")
        self.built = [id_ for id_ in self.selected if id_ in self.from_reddit]
        for id_ in set(self.selected) & set(config.datasets):
            self._check_files(self.all[id_])

    def __getitem__(self, id_: str) -> Topic:
        return self.all[id_]

    def _check_files(self, topic: Topic) -> None:
        named = [(key, topic.file(key)) for key in ("graph", "overrides")]
        if topic.dataset.graph:
            named.append(("flairs", topic.file("flairs")))
        if not Path(self._paths.threads.format(topic=topic.id)).exists():  # Else they may be gone.
            named += [("dumps", file) for file in topic.dataset.dump_files.values()]
        for key, path in named:
            if path and not Path(path).is_file():
                raise UserError(
                    f"In the configuration: datasets.{topic.id}.{key}: there is no file {path}. "
                    f"Paths start from {Path.cwd()}."
                )

    def collected(self, id_: str) -> list[str]:
        dataset = self.all[id_].dataset
        parts = [*dataset.dump_files, *(["api"] if dataset.api else [])]
        return [self._paths.collected.format(topic=id_, origin=part) for part in parts]

    def download(self, source: str) -> dict[str, Any]:
        """Where to look for a released file, and how to go on without it."""
        present = [id_ for id_ in self.selected if self._is_present(id_)]
        without = "To go on without it, leave its topic out of `topics`"
        if present:
            without += f": --config 'topics=[{','.join(present)}]'"
        return {"mirror": self.mirror, "without": without, "source": sources()[source]}

    def _is_present(self, id_: str) -> bool:
        if id_ not in self.released or self.all[id_].existing("graph"):
            return True
        return bool(self.mirror and (self.mirror / self.released[id_]["source"]).is_file())
