from stanceflow.job import job
from stanceflow.reporting.formats import write_grid
from stanceflow.reporting.runs import TopicRuns
from stanceflow.reporting.thread_case import thread_grid

with job() as rule:
    grid = thread_grid([TopicRuns(**target) for target in rule.params.settings])
    write_grid(grid, rule.output)
