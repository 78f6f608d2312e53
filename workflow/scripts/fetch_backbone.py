from dataclasses import asdict

from stanceflow.files import write_json
from stanceflow.job import job
from stanceflow.sources.backbones import pin

with job() as rule:
    write_json(rule.output[0], asdict(pin(rule.params.settings["name"])))
