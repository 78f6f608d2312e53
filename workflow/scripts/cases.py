from pathlib import Path

from stanceflow.job import job
from stanceflow.reporting.cases import case_page
from stanceflow.reporting.runs import TopicRuns

with job() as rule:
    topics = [TopicRuns(**topic) for topic in rule.params.settings["topics"]]
    page = case_page(rule.input.template, topics, rule.params.settings["pairs"])
    Path(rule.output[0]).write_text(page, encoding="utf-8")
