from stanceflow.job import job
from stanceflow.sources.backbones import Backbone, check_masked_head

with job() as rule:
    check_masked_head(Backbone.read(rule.input[0]))
