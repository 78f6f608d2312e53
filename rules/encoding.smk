rule embed:
    input:
        interactions=paths.interactions,
        backbone=paths.backbone,
    output:
        fixed(paths.stage, kind="users"),
    log:
        f"{paths.logs}/embed/{{topic}}.{{stage}}.{{backbone}}.log",
    wildcard_constraints:
        stage="text_vectors|document_means|document_poolers",
    threads: 8
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        # Untracked, as in `download`: where the cache lies does not change a vector.
        settings=lambda w, input: {"cache": paths.embedding_cache.format(topic=w.topic)},
        code=script_code("embed"),
    script:
        "../workflow/scripts/embed.py"


rule embed_texts:
    input:
        texts=paths.texts,
        backbone=paths.backbone,
    output:
        fixed(paths.stage, kind="texts", stage="text_vectors"),
    log:
        f"{paths.logs}/embed_texts/{{topic}}.{{backbone}}.log",
    threads: 8
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        settings=lambda w, input: {"cache": paths.embedding_cache.format(topic=w.topic)},
        code=script_code("embed_texts"),
    script:
        "../workflow/scripts/embed_texts.py"


RELATIONS = plan.texts.stages["relations"]


rule relations:
    input:
        unpack(lambda w: RELATIONS.inputs(target(w), "threads")),
    output:
        paths.relations,
    log:
        f"{paths.logs}/relations/{{topic}}.log",
    priority: 80
    threads: 1
    resources:
        mem_mb=2000,
        runtime=RELATIONS.entry.runtime,
    params:
        settings=lambda w: RELATIONS.recipe(target(w)).model_dump(),
        access=lambda w, input: RELATIONS.access(w.topic),
        code=script_code("stage") + RELATIONS.code,
    script:
        "../workflow/scripts/stage.py"
