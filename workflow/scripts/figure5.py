from stanceflow.job import job
from stanceflow.reporting.formats import write_csv
from stanceflow.reporting.homophily_figure import COLUMNS, accuracy_by_bin, draw_accuracy
from stanceflow.reporting.runs import TopicRuns

with job() as rule:
    topics = [TopicRuns(**topic) for topic in rule.params.settings]
    data = accuracy_by_bin(topics)
    write_csv(rule.output.data, [COLUMNS, *data.round(4).astype(object).fillna("").to_numpy()])
    figure = draw_accuracy(topics, data)
    for path in (rule.output.png, rule.output.pdf):
        figure.savefig(path, dpi=130)
