"""The general model, tuned further on the train part, with the texts above each reply."""

import numpy as np
from pydantic import PositiveInt

from stanceflow.datasets.general_recipe import Tuning
from stanceflow.methods.contract import State
from stanceflow.methods.texts.general.adaptation import Adaptation
from stanceflow.methods.texts.general.adapted import Adapted, AdaptedSettings, with_drawn_train
from stanceflow.methods.texts.general.method import IN_CONTEXT, are_stances, places_of
from stanceflow.methods.texts.general.pair_vectors import has_states
from stanceflow.methods.texts.general.thread import pairs_of
from stanceflow.tasks.texts import TextTask


class TunedSettings(AdaptedSettings):
    training_texts: PositiveInt = 10_000  # Each takes about 0.2 MB of memory.
    tuning: Tuning = Tuning(epochs=2)


class Tuned(Adapted):
    """Its state has a second adapter, which is added to the general model's own.

    Only a DeBERTa-v3 with named `states` can be tuned. With any other backbone, this is `adapted`.
    """

    settings: TunedSettings

    def fit(self, task: TextTask) -> State:
        settings, tuning = self.settings, self.settings.tuning
        if not (are_stances(task) and has_states(self.materials.backbone, settings)):
            self.notes["tuned"] = "the head alone"
            return super().fit(task)
        # These load torch, which is not needed to open a model.
        from stanceflow.encoding.upper_layers import UpperLayers
        from stanceflow.methods.texts.general.tuning import cut_of, tune

        task = with_drawn_train(task, settings.training_texts)
        state = self.own_head(task)
        head = self.head(state)
        cut = cut_of(self.materials.backbone, settings, tuning, head.adapter)
        pairs = cut.lower_states(pairs_of(task, task.train, settings.history))
        labels = np.array(places_of(task.classes))[task.labels[task.train]]
        layers = UpperLayers(cut, tuning.rank, self.seed)
        change = tune(layers, head.linear, pairs, labels, np.zeros_like(labels), tuning, self.seed)
        state |= {IN_CONTEXT: True} if settings.history else {}
        return state | layers.adapter().state | Adaptation(1.0, change).state
