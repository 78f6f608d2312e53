from stanceflow.corpus.statistics import describe
from stanceflow.corpus.users import UserCorpus
from stanceflow.files import write_json
from stanceflow.job import job

with job() as rule:
    corpus = UserCorpus.read(rule.input.interactions, rule.input.labels)
    write_json(rule.output[0], describe(corpus))
