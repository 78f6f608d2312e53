"""What all methods that prompt an LLM share."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from stanceflow.corpus.flair_map import FlairMap
from stanceflow.errors import UserError
from stanceflow.llm.answers import Extractor
from stanceflow.llm.client import Client
from stanceflow.llm.estimator import Estimator
from stanceflow.llm.prompts import Prompts
from stanceflow.llm.reply import Reply, Usage
from stanceflow.llm.settings import Connection
from stanceflow.methods.contract import Method, Settings, State, T
from stanceflow.phrases import spelling


class PromptingSettings(Settings):
    temperature: float | None = None  # The endpoint's, if unset.


class Refusal(Exception):
    """Ends an item's dialogue, which then has no prediction."""


@dataclass
class Dialogue:
    """The calls that are made about one item."""

    method: "Prompting[Any]"
    values: dict[str, Any]  # For every template.
    about: Collection[str]  # The ids of the users and posts whose texts are in `values`.
    shown: list[str]  # Those texts.
    turns: list[tuple[str, str, Reply]] = field(default_factory=list)

    def ask(self, template: str, **values: Any) -> Reply:
        prompt = self.method.prompts.render(template, **self.values | values)
        reply = self.method.client.ask(prompt, self.about, self.method.settings.temperature)
        self.turns.append((template, prompt, reply))
        if reply.refused:
            raise Refusal
        return reply


class Prompting(Method[T]):
    """Nothing is trained. A refusal, or a reply that names no one class, is no prediction."""

    settings: PromptingSettings

    @abstractmethod
    def dialogues(self, task: T, items: np.ndarray) -> list[Dialogue]:
        """One for each item, with nothing asked yet."""

    @abstractmethod
    def converse(self, dialogue: Dialogue) -> Reply:
        """Ask what is needed, and return the reply that holds the answer."""

    @cached_property
    def client(self) -> Client:
        if not self.materials.llm:
            raise UserError("This method needs an LLM. List its `prompts` in its entry.")
        connection = Connection(**self.materials.llm)
        return (Estimator if connection.estimate else Client)(connection, self.seed)

    @cached_property
    def prompts(self) -> Prompts:
        return Prompts(self.materials.prompts)

    def fit(self, task: T) -> State:
        return {}

    def predict(self, task: T, state: State, items: np.ndarray) -> np.ndarray:
        synonyms, dialogues = self._synonyms(task.classes), self.dialogues(task, items)
        extractor = Extractor(task.classes, synonyms)

        def decide(dialogue: Dialogue) -> str | None:
            dialogue.values |= {**self.materials.topic, "classes": task.classes, "hints": synonyms}
            try:
                return extractor.label(self.converse(dialogue), dialogue.shown)
            except Refusal:
                return None

        labels = self.client.map(decide, dialogues)
        self._record(dialogues, labels)
        one_hot = dict(zip(task.classes, np.eye(len(task.classes)), strict=True))
        return np.array([one_hot.get(label or "", [np.nan] * len(one_hot)) for label in labels])

    def _synonyms(self, classes: list[str]) -> dict[str, list[str]]:
        """Each class's keywords in the topic's flair map, if it has one."""
        path = self.materials.topic.get("flairs")
        known = {spelling(k): v for k, v in FlairMap.read(path).keywords.items()} if path else {}
        return {
            name: [
                word for word in known.get(spelling(name), []) if spelling(word) != spelling(name)
            ]
            for name in classes
        }

    def _record(self, dialogues: list[Dialogue], labels: list[str | None]) -> None:
        self.evidence = [
            [
                {"step": step, "prompt": prompt, "reply": reply.content}
                | {"reasoning": reply.reasoning, "finish": reply.finish}
                for step, prompt, reply in dialogue.turns
            ]
            for dialogue in dialogues
        ]
        replies = [reply for dialogue in dialogues for _, _, reply in dialogue.turns]
        refusals = sum(reply.refused for reply in replies)
        self.notes["model"] = self.client.endpoint.model
        self.notes["usage"] = {
            "calls": len(replies),
            **asdict(sum((reply.usage for reply in replies), Usage())),
            "refusals": refusals,
            "unparsed": labels.count(None) - refusals,
        }
        if isinstance(self.client, Estimator):
            self.notes["estimate"] = self.client.estimate
