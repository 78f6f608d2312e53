from dataclasses import asdict

from stanceflow.files import write_json
from stanceflow.job import job
from stanceflow.sources.backbones import check_masked_head, pin

with job() as rule:
    backbone = pin(rule.params.settings["name"])
    check_masked_head(backbone, rule.params.masked_rows)
    write_json(rule.output[0], asdict(backbone))
