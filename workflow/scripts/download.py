from pathlib import Path

from stanceflow.job import job
from stanceflow.sources.download import fetch

with job() as rule:
    fetch(to=Path(rule.output[0]), **rule.params.settings)
