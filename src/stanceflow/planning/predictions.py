"""The requests under `predict`: on what each one's models are trained, and what its jobs get."""

from pathlib import Path
from typing import Any

from stanceflow.errors import UserError
from stanceflow.phrases import spelling
from stanceflow.planning.config import select
from stanceflow.planning.datasets import user_file
from stanceflow.planning.entries import Entry
from stanceflow.planning.notes import caveats
from stanceflow.planning.paths import EVERYONE
from stanceflow.planning.plan import Plan
from stanceflow.planning.subjects import Subject
from stanceflow.planning.targets import UnseenTarget
from stanceflow.planning.variants import Variant

ZERO_SHOT_SOURCE = "sem16.trump"  # Its split learns from all of Sem16's other five targets.
_ZERO_SHOT_ROWS = ["fusion"]
_DEFAULT_ROWS = ["fusion", "tfidf"]


class Prediction:
    def __init__(self, plan: Plan, name: str) -> None:
        self._plan, self.name, self.asked = plan, name, plan.config.predict[name]
        self._key, self.kind = f"predict.{name}", "users" if self.asked.users else "texts"
        self.file = user_file(self.asked.texts or "")
        if self.asked.texts:
            self._check_file(Path(self.file))
        self.subject = self._topic() if self.asked.users else self._target()
        self.rows = self._rows()

    def _error(self, problem: str) -> UserError:
        return UserError(f"In the configuration: {self._key}: {problem}")

    def _check_file(self, file: Path) -> None:
        if not file.is_file():
            raise self._error(f"there is no file {file}. Paths start from {Path.cwd()}.")
        if file.resolve().is_relative_to(Path(self._plan.paths.results).resolve()):
            raise self._error(f"{file} could be overwritten. Move it out of the results.")

    def _column(self, name: str, key: str) -> Subject:
        columns = self._plan.columns(self.kind)
        found = select("dataset", [name], columns, f"{self._key}.{key}")
        if len(found) > 1:
            raise self._error(f"`{key}: {name}` could be {' or '.join(found)}. Name one.")
        return columns[found[0]]

    def _topic(self) -> Subject:
        topic, topics = self._column(str(self.asked.users), "users"), self._plan.topics
        if topic.sources:
            raise self._error(
                f"every user of the released '{topic.id}' has a label. Name your own."
            )
        return topics[topic.id + EVERYONE] if topic.id in topics.from_reddit else topic

    def _target(self) -> Subject:
        """The named dataset; else one with this target, the user's first; else zero-shot."""
        target, targets = self.asked.target, self._plan.targets
        if self.asked.trained_on:
            subject = self._column(self.asked.trained_on, "trained_on")
            if target or subject.dataset.post_as_target:
                return subject
        if not target:
            raise self._error("give the `target` that the stances are towards.")
        own_first = sorted(targets.all.values(), key=lambda each: each.id in targets.released)
        for each in (each for each in own_first if not isinstance(each, UnseenTarget)):
            if spelling(each.dataset.target or each.dataset.name or each.id) == spelling(target):
                return each
        return targets[ZERO_SHOT_SOURCE]

    def _rows(self) -> list[Variant]:
        """Validation has seen the training targets, so it cannot choose a zero-shot model."""
        plan, rows = self._plan, self._plan.rows[self.kind]

        def asks(row: Variant) -> bool:
            return any(each.entry.prompts for each in [row, *rows.stages_behind(row)])

        if named := plan.named_rows(self.kind, self.asked.model, f"{self._key}.model"):
            for row in filter(asks, named):
                raise self._error(
                    f"'{row.id}' needs an LLM for each new item. Name another `model`."
                )
            return named
        if isinstance(self.subject, UnseenTarget):
            return [rows[id_] for id_ in _ZERO_SHOT_ROWS]
        selected = [rows[id_] for id_ in rows.selected if plan.config.methods]
        return [row for row in selected if not asks(row)] or [rows[id_] for id_ in _DEFAULT_ROWS]

    def runs(self, pattern: str) -> dict[str, str]:
        """By row: a file of its run with the first seed."""
        run = self.subject, self.subject.split, self._plan.seeds[:1], "validation"
        return {row.id: row.outputs(pattern, *run)[0] for row in self.rows}

    def inputs(self, *names: str) -> dict[str, Any]:
        """Of the inputs that the rows and their stages have, those of these names."""
        listed = [each.inputs(self.subject, self.subject.split) for each in self._workers]
        return {
            name: listed[-1][name]
            if isinstance(listed[-1][name], str)
            else list(dict.fromkeys(path for own in listed for path in own[name]))
            for name in names
        }

    @property
    def recipes(self) -> dict[str, list[dict[str, Any]]]:
        """By row: those of the stages that it reads, and then its own."""
        return {
            row.id: [each.recipe(self.subject).model_dump() for each in self._steps(row)]
            for row in self.rows
        }

    @property
    def code(self) -> str:
        return "".join(each.code for each in self._workers)

    @property
    def needs(self) -> Entry:
        """The most that any of its rows or stages asks for."""
        keys, entries = ("threads", "mem_mb", "gpu"), [each.entry for each in self._workers]
        most = {key: max(getattr(entry, key) for entry in entries) for key in keys}
        return entries[-1].model_copy(update=most | {"runtime": 1440})

    @property
    def about(self) -> dict[str, Any]:
        """What the summary says of it."""
        subject, target = self.subject, self.asked.target
        name = subject.corpus_name if isinstance(subject, UnseenTarget) else subject.name
        towards = f"Stances towards {target or 'the post'} in {Path(self.file).name}"
        return {
            "title": f"Stances of the unlabelled users of {name}" if self.asked.users else towards,
            "items": self.kind,
            "target": target,
            "trained_on": name,
            "rows": {row.id: row.name for row in self.rows},
            "notes": caveats(self._plan, [subject], self.rows),
        }

    def _steps(self, row: Variant) -> list[Variant]:
        return [*self._plan.rows[self.kind].stages_behind(row), row]

    @property
    def _workers(self) -> list[Variant]:
        return [each for row in self.rows for each in self._steps(row)]


def plan_predictions(plan: Plan) -> dict[str, Prediction]:
    return {name: Prediction(plan, name) for name in plan.config.predict}
