"""Base class for the methods that look up each text's facts and paths in LSD's graph."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from stanceflow.errors import UserError
from stanceflow.methods.contract import State
from stanceflow.methods.llm_worker import Dialogue
from stanceflow.methods.texts.llm.transcripts import TextPrompting, TranscriptSettings
from stanceflow.methods.texts.lsd.graph import SIGNS, StanceGraph
from stanceflow.methods.texts.lsd.logic import Derivation, PathSettings, Reasoner, check_classes
from stanceflow.methods.texts.lsd.mentions import SCREENED, UNREAD
from stanceflow.methods.texts.lsd.names import node_key, node_names
from stanceflow.tasks.texts import TextTask

# The outcomes that a table must mention.
_DOUBTS = (
    *("texts whose targets were unread", "texts whose paths were capped"),
    *("pairs that were unread", "corrected texts", "corrected pairs", "readings that were unread"),
    "corrected names that no text mentions",
)


class GraphSettings(PathSettings, TranscriptSettings):
    """Those of the paths, and of the text that a prompt shows."""


class GraphPrompting(TextPrompting):
    """Each dialogue's values gain `facts` and `inferences`, and its `derivation`."""

    settings: GraphSettings

    def fit(self, task: TextTask) -> State:
        check_classes(task.classes)
        return {}

    def rehearse(self, task: TextTask, items: np.ndarray) -> None:
        """Accept any classes, as the estimate also covers methods that will not be run."""
        self.predict(task, {}, items)

    def dialogues(self, task: TextTask, state: State, items: np.ndarray) -> list[Dialogue]:
        mentions, edges = (pd.read_parquet(self.materials.stage(n)) for n in ("mentions", "edges"))
        goals = node_names(task.texts.target)
        known = {*mentions.node.dropna(), *goals.values()}
        mentions = mentions[mentions.id.isin(task.ids[items])]
        if mentions.id.nunique() < len(items):
            raise UserError(
                "The graph was built without some of these texts. Add their target to "
                "`of_targets` in the settings of `mentions`, or leave it out of `targets`."
            )
        facts: dict[str, list[tuple[str, str]]] = {id_: [] for id_ in task.ids[items]}
        for id_, node, stance in mentions[["id", "node", "stance"]].dropna().to_numpy():
            facts[id_].append((node, stance))
        reasoner = Reasoner(StanceGraph.of(edges), self.settings)
        dialogues = super().dialogues(task, state, items)
        for id_, dialogue in zip(task.ids[items], dialogues, strict=True):
            goal = goals.get(node_key(dialogue.values["thread"]["target"]), "")
            derived = reasoner.derive(facts[id_], goal)
            shown = derived.examples
            dialogue.values |= {"facts": facts[id_], "inferences": shown, "derivation": derived}
        derivations: list[Derivation] = [each.values["derivation"] for each in dialogues]
        unread = set(mentions.id[mentions.outcome == UNREAD])
        self.outcomes = Counter(
            {
                "texts": len(items),
                "texts whose targets were unread": len(unread),
                "texts with no target": sum(not facts[id_] for id_ in facts.keys() - unread),
                "mentions that were screened out": int((mentions.outcome == SCREENED).sum()),
                "texts with no path": sum(not each.counts for each in derivations),
                "texts whose paths were capped": sum(each.capped for each in derivations),
                "corrected texts": mentions.id[mentions.corrected].nunique(),
                "pairs that were asked about": len(edges),
                "edges in the graph": int(edges.stance.isin(list(SIGNS)).sum()),
                "pairs that were unread": int(edges.stance.isna().sum()),
                "corrected pairs": int(edges.corrected.sum()),
                "corrected names that no text mentions": len(
                    {*edges.source, *edges.target} - known
                ),
            }
        )
        return dialogues

    def predict(self, task: TextTask, state: State, items: np.ndarray) -> np.ndarray:
        scores = super().predict(task, state, items)
        self.notes["outcomes"] = dict(self.outcomes)
        doubts = [f"{name}: {self.outcomes[name]}" for name in _DOUBTS if self.outcomes[name]]
        self.add_caveat("; ".join(doubts))
        return scores

    def evidence_of(self, dialogue: Dialogue) -> Any:
        """Return the proof, with the prompts and replies."""
        values = dialogue.values
        counts = values["derivation"].counts
        return {
            "facts": values["facts"],
            "paths": [
                each._asdict() | {"path": [edge._asdict() for edge in each.path]}
                for each in values["inferences"]
            ],
            "counts": [[*conclusion, count] for conclusion, count in sorted(counts.items())],
            "weights": values["derivation"].weights,
            **values.get("decision", {}),
            "turns": super().evidence_of(dialogue),
        }
