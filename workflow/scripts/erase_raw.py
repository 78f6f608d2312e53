from pathlib import Path

from stanceflow.job import job
from stanceflow.removal.forgetting import erase_raw

with job() as rule:
    erase_raw(Path(rule.params.settings["raw"]))
