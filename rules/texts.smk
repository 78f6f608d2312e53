def target(w):
    return plan.targets[w.topic]


def labelled_texts(w):
    patterns = {"texts": paths.texts, "labels": paths.text_labels}
    return {name: pattern.format(topic=target(w).corpus) for name, pattern in patterns.items()}


rule mtcsd_corpus:
    input:
        lambda w: expand(paths.source, source=target(w).sources),
    output:
        texts=paths.texts,
        labels=paths.text_labels,
    log:
        f"{paths.logs}/mtcsd_corpus/{{topic}}.log",
    wildcard_constraints:
        topic=one_of(plan.targets.mtcsd),
    priority: 90
    threads: 1
    resources:
        **needing(mem_mb=2000, runtime=15),
    params:
        settings=lambda w: {"target": target(w).name},
        code=script_code("mtcsd_corpus"),
    script:
        "../workflow/scripts/mtcsd_corpus.py"


rule release_corpus:
    input:
        lambda w: expand(paths.source, source=target(w).sources),
    output:
        texts=paths.texts,
        labels=paths.text_labels,
    log:
        f"{paths.logs}/release_corpus/{{topic}}.log",
    wildcard_constraints:
        topic=one_of(plan.targets.multi_target),
    priority: 90
    threads: 1
    resources:
        **needing(mem_mb=2000, runtime=15),
    params:
        settings=lambda w: plan.targets.names(w.topic),
        code=script_code("release_corpus"),
    script:
        "../workflow/scripts/release_corpus.py"


rule text_corpus:
    input:
        lambda w: target(w).file("texts"),
    output:
        texts=paths.texts,
        labels=paths.text_labels,
    log:
        f"{paths.logs}/text_corpus/{{topic}}.log",
    wildcard_constraints:
        topic=one_of(plan.targets.from_files),
    priority: 90
    threads: 1
    resources:
        **needing(mem_mb=1000, runtime=15, per_input_mb=100),
    params:
        settings=lambda w: target(w).dataset.model_dump(include={"target", "post_as_target"}),
        code=script_code("text_corpus"),
    script:
        "../workflow/scripts/text_corpus.py"


rule describe_texts:
    input:
        unpack(labelled_texts),
    output:
        paths.text_statistics,
    log:
        f"{paths.logs}/describe_texts/{{topic}}.log",
    threads: 1
    resources:
        **needing(mem_mb=2000, runtime=15),
    params:
        settings=lambda w: {"target": target(w).held_out, "where": target(w).where},
        code=script_code("describe_texts"),
    script:
        "../workflow/scripts/describe_texts.py"
