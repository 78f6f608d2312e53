rule table:
    input:
        lambda w: table_inputs(plan.table(w.table)),
    output:
        csv=f"{paths.results}/{{table}}.csv",
        markdown=f"{paths.results}/{{table}}.md",
        latex=f"{paths.results}/{{table}}.tex",
        cells=f"{paths.results}/{{table}}.cells.csv",
    log:
        f"{paths.logs}/table/{{table}}.log",
    wildcard_constraints:
        table=one_of(declarations()),
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        settings=lambda w: plan.table(w.table).model_dump(),
        code=script_code("table"),
    script:
        "../workflow/scripts/table.py"


rule figure4:
    input:
        expand(paths.statistics, topic=plan.topics.selected),
    output:
        images=multiext(f"{paths.results}/figure4", ".png", ".pdf"),
        data=f"{paths.results}/figure4.csv",
    log:
        f"{paths.logs}/figure4.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        settings={"names": [plan.topics[topic].name for topic in plan.topics.selected]},
        code=script_code("figure4"),
    script:
        "../workflow/scripts/figure4.py"
