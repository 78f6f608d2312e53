# From the private folder to the results: no name or Reddit id passes these rules.


rule flair_report:
    input:
        threads=paths.filtered,
        flairs=lambda w: plan.topics[w.topic].existing("flairs"),
    output:
        paths.flairs,
    log:
        f"{paths.logs}/flair_report/{{topic}}.log",
    priority: 95
    threads: 1
    resources:
        **needing(mem_mb=1000, runtime=60, per_input_mb=30),
    params:
        settings={"private": paths.private},
        code=script_code("flair_report"),
    script:
        "../workflow/scripts/flair_report.py"


rule label:
    input:
        threads=paths.filtered,
        flairs=lambda w: plan.topics[w.topic].existing("flairs"),
        overrides=lambda w: plan.topics[w.topic].existing("overrides"),
    output:
        paths.user_labels,
    log:
        f"{paths.logs}/label/{{topic}}.log",
    priority: 90
    threads: 1
    resources:
        **needing(mem_mb=1000, runtime=60, per_input_mb=30),
    params:
        settings=lambda w: {
            "private": paths.private,
            "map": dataset(w).flairs,
            "report": paths.flairs.format(topic=w.topic),
        },
        code=script_code("label"),
    script:
        "../workflow/scripts/label.py"


rule anonymise:
    input:
        paths.filtered,
    output:
        paths.threads,
    log:
        f"{paths.logs}/anonymise/{{topic}}.log",
    priority: 90
    threads: 1
    resources:
        **needing(mem_mb=1000, runtime=120, per_input_mb=30),
    params:
        settings={"private": paths.private},
        code=script_code("anonymise"),
    script:
        "../workflow/scripts/anonymise.py"
