from pathlib import Path

from stanceflow.corpus.interactions import Interactions
from stanceflow.encoding.stages import build_stage
from stanceflow.job import job
from stanceflow.sources.backbones import Backbone

with job() as rule:
    interactions = Interactions.read(rule.input.interactions)
    backbone, cache = Backbone.read(rule.input.backbone), Path(rule.params.settings["cache"])
    build_stage(rule.wildcards.stage, interactions, backbone, cache).write(rule.output[0])
