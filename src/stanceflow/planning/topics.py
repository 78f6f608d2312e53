"""The columns of the user-stance tables: ControBench's topics, and the user's own."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from stanceflow.errors import UserError
from stanceflow.locations import RESOURCES
from stanceflow.planning.config import Config, select
from stanceflow.planning.datasets import Dataset
from stanceflow.planning.paths import EVERYONE, Paths
from stanceflow.planning.subjects import Subject


@dataclass(frozen=True)
class Topic(Subject):
    expect: dict[str, int] = field(default_factory=dict)  # The sizes of a released graph.
    kind = "users"
    split = "disjoint"

    @property
    def selection(self) -> dict[str, Any]:
        return self.dataset.model_dump(include={"exclude", "min_class_share"})

    @property
    def brief(self) -> dict[str, Any]:
        return {
            "subject": self.dataset.subject or self.dataset.name or self.id,
            "expert": self.dataset.expert or "social scientist",
            "flairs": self.file("flairs"),
        }

    @property
    def brief_files(self) -> list[str]:
        return self.existing("flairs")

    def existing(self, key: str) -> list[str]:
        """A flair map is written after the flairs have been seen, so it may not be there yet."""
        return [path] if (path := self.file(key)) and Path(path).exists() else []


def _with_everyone(topic: Topic) -> Topic:
    named = topic.dataset.model_copy(update={"name": topic.dataset.name or topic.id})
    return Topic(topic.id + EVERYONE, named)


class Topics:
    """Subreddits that are collected only to be annotated are in `all`, and are no column."""

    def __init__(self, config: Config, paths: Paths) -> None:
        self._paths = paths
        self.all = {
            id_: Topic(
                id_,
                Dataset(graph=paths.source.format(source=topic["source"]), **topic["dataset"]),
                [topic["source"]],
                topic["expect"],
            )
            for id_, topic in yaml.safe_load((RESOURCES / "topics.yaml").read_bytes()).items()
        }
        for id_ in config.datasets.keys() & self.all.keys():
            raise UserError(f"In the configuration: datasets: '{id_}' is taken. Rename it.")
        self.all |= {id_: Topic(id_, own) for id_, own in config.datasets.items() if not own.texts}
        self.from_files = [id_ for id_, topic in self.all.items() if topic.dataset.graph]
        self.from_reddit = [id_ for id_ in self.all if id_ not in self.from_files]
        self.columns = columns = {
            f"controbench/{id_}" if topic.sources else id_: topic
            for id_, topic in self.all.items()
            if topic.dataset.flairs or not topic.dataset.annotate
        }
        self.selected = [columns[name].id for name in select("topic", config.topics, columns)]
        # A dataset from Reddit again, with the users who have no flair.
        self.everyone = {id_ + EVERYONE: _with_everyone(self.all[id_]) for id_ in self.from_reddit}
        self.built = [id_ for id_ in self.selected if id_ in self.from_reddit]
        for id_ in config.datasets.keys() & self.all.keys():
            if id_ in self.selected or id_ not in columns:
                self._check_files(self.all[id_])

    def __getitem__(self, id_: str) -> Topic:
        return self.everyone.get(id_) or self.all[id_]

    def _check_files(self, topic: Topic) -> None:
        named = [(key, topic.file(key)) for key in ("graph", "overrides")]
        if topic.dataset.graph:
            named.append(("flairs", topic.file("flairs")))
        if not Path(self._paths.threads.format(topic=topic.id)).exists():  # Else they may be gone.
            named += [("dumps", file) for file in topic.dataset.dump_files.values()]
        for key, path in named:
            topic.check_file(key, path)

    def collected(self, id_: str) -> list[str]:
        dataset = self.all[id_].dataset
        parts = [*dataset.dump_files, *(["api"] if dataset.api else [])]
        return [self._paths.collected.format(topic=id_, origin=part) for part in parts]
