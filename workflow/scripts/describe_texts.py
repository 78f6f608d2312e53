from stanceflow.corpus.texts import TextCorpus
from stanceflow.files import write_json
from stanceflow.job import job

with job() as rule:
    write_json(rule.output[0], TextCorpus.read(rule.input.texts, rule.input.labels).describe())
